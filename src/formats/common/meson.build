sources = files(
  'ember-accuracy-note.c',
  'ember-details.c',
  'ember-draft.c',
  'ember-json-detect.c',
  'ember-json-mend.c',
  'ember-json-parser.c',
  'ember-json.c',
  'ember-memo.c',
  'ember-protobuf.c',
  'ember-reader.c',
  'ember-text-index.c',
  'ember-writer.c',
)
uses = ['formats/input']
needs = [yajl]
