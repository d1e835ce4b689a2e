sources = files(
  'ember-address-stacks.c',
  'ember-mappings.c',
)
uses = ['formats/common', 'symbols/objects']
