sources = files(
  'ember-map-search.c',
  'ember-origins.c',
  'ember-script.c',
  'ember-source-map.c',
  'ember-source-mapping.c',
)
uses = ['formats/common', 'symbols/objects']
