sources = files(
  'ember-annotation.c',
  'ember-call-graph.c',
  'ember-resolve.c',
  'ember-site-table.c',
  'ember-sites-from-graph.c',
  'ember-sites-from-stacks.c',
)
uses = ['analysis/compare']
