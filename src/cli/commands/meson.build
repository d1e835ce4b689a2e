sources = files(
  'ember-command-annotate.c',
  'ember-command-calls.c',
  'ember-command-convert.c',
  'ember-command-diff.c',
  'ember-command-flamegraph.c',
  'ember-command-info.c',
  'ember-command-top.c',
  'ember-command-tree.c',
  'ember-flamegraph-options.c',
  'ember-tree-cut.c',
)
uses = ['code', 'render/flame', 'cli/common']
