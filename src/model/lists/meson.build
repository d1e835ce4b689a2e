sources = files(
  'ember-call-list.c',
  'ember-function-list.c',
  'ember-group-rows.c',
  'ember-job.c',
  'ember-lazy-list.c',
  'ember-part-tree.c',
  'ember-trend-rows.c',
)
uses = ['analysis/recipes']
