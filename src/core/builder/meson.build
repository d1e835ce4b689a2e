sources = files(
  'ember-accuracy.c',
  'ember-builder-finish.c',
  'ember-builder.c',
  'ember-embedded-sources.c',
  'ember-graph-builder.c',
  'ember-heap-builder.c',
  'ember-limits.c',
  'ember-merge.c',
  'ember-series-builder.c',
  'ember-span-builder.c',
  'ember-split.c',
  'ember-stack-builder.c',
)
uses = ['core/profile']
