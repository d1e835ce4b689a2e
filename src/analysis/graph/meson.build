sources = files(
  'ember-call-index.c',
  'ember-cycles.c',
  'ember-estimate-grow.c',
  'ember-estimate.c',
  'ember-graph.c',
)
uses = ['analysis/stacks']
