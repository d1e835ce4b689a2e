sources = files(
  'ember-draft.c',
  'ember-json-detect.c',
  'ember-json.c',
  'ember-memo.c',
  'ember-reader.c',
  'ember-text-index.c',
  'ember-writer.c',
)
uses = ['formats/input']
needs = [yajl]
