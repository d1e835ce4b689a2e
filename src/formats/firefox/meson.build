sources = files(
  'ember-firefox-series.c',
  'ember-firefox-stacks.c',
  'ember-firefox-tables.c',
  'ember-firefox.c',
  'ember-gecko-stacks.c',
  'ember-gecko-table.c',
  'ember-gecko.c',
  'ember-jslb.c',
  'ember-samply-symbols.c',
)
uses = ['formats/common', 'symbols/objects']
