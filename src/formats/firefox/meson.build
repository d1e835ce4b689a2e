sources = files(
  'ember-firefox-stacks.c',
  'ember-firefox-tables.c',
  'ember-firefox.c',
  'ember-jslb.c',
  'ember-samply-symbols.c',
)
uses = ['formats/common', 'symbols/objects']
