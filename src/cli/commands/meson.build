sources = files(
  'ember-annotate-diff.c',
  'ember-cli-record.c',
  'ember-command-annotate.c',
  'ember-command-bench.c',
  'ember-command-calls.c',
  'ember-command-convert.c',
  'ember-command-diff.c',
  'ember-command-flamegraph.c',
  'ember-command-info.c',
  'ember-command-record.c',
  'ember-command-top.c',
  'ember-command-tree.c',
  'ember-flamegraph-options.c',
  'ember-tree-cut.c',
  'ember-verdict-picture.c',
)
uses = ['code', 'record', 'render/flame', 'cli/common']
