sources = files(
  'ember-json-ahead.c',
  'ember-json-mend.c',
  'ember-json-parser.c',
  'ember-json.c',
)
uses = ['formats/input']
needs = [yajl]
