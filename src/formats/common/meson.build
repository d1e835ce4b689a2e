sources = files(
  'ember-accuracy-note.c',
  'ember-details.c',
  'ember-draft.c',
  'ember-json-detect.c',
  'ember-memo.c',
  'ember-protobuf.c',
  'ember-reader.c',
  'ember-text-index.c',
  'ember-writer.c',
)
uses = ['formats/json']
