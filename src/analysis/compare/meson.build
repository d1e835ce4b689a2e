sources = files(
  'ember-comparison-tree.c',
  'ember-comparison.c',
  'ember-snapshot-set.c',
  'ember-runs.c',
  'ember-statistics.c',
  'ember-tree-recipe.c',
  'ember-trend.c',
)
uses = ['analysis/tree']
