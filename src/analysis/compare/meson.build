sources = files(
  'ember-cause-stacks.c',
  'ember-causes.c',
  'ember-comparison-calls.c',
  'ember-comparison-changes.c',
  'ember-comparison-per.c',
  'ember-comparison-tree.c',
  'ember-comparison.c',
  'ember-resolve.c',
  'ember-runs.c',
  'ember-trend.c',
  'ember-verdict.c',
)
uses = ['analysis/noise', 'analysis/tree']
