sources = files(
  'ember-findings-events.c',
  'ember-findings-peers.c',
  'ember-findings-stacks.c',
  'ember-hot-lines.c',
  'ember-hot-path.c',
  'ember-overview.c',
  'ember-ownership.c',
  'ember-unnamed-code.c',
)
uses = ['analysis/function', 'analysis/recipes']
