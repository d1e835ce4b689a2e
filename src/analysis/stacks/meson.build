sources = files(
  'ember-ancestry.c',
  'ember-stacks-filter.c',
  'ember-stacks.c',
)
uses = ['analysis/query']
