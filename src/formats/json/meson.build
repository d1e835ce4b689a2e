sources = files(
  'ember-json-mend.c',
  'ember-json-parser.c',
  'ember-json.c',
)
uses = ['formats/input']
needs = [yajl]
