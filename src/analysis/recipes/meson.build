sources = files(
  'ember-snapshot-set.c',
  'ember-tree-recipe.c',
)
uses = ['analysis/compare']
