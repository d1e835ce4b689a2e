sources = files(
  'ember-annotation.c',
  'ember-call-graph.c',
  'ember-annotation-builder.c',
  'ember-annotation-from-graph.c',
  'ember-annotation-from-stacks.c',
)
uses = ['analysis/compare']
