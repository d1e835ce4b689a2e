sources = files(
  'ember-heat.c',
  'ember-my-code.c',
  'ember-outline.c',
  'ember-tree-bottom-up.c',
  'ember-tree-by-change.c',
  'ember-tree-grouped.c',
  'ember-tree-paths.c',
  'ember-tree-shares.c',
  'ember-tree-top-down.c',
  'ember-tree.c',
)
uses = ['analysis/kinds', 'analysis/snapshot']
