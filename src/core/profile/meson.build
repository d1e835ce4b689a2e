sources = files(
  'ember-accuracy.c',
  'ember-builder-finish.c',
  'ember-builder.c',
  'ember-cost-text.c',
  'ember-graph-builder.c',
  'ember-limits.c',
  'ember-merge.c',
  'ember-cost-lines.c',
  'ember-object-info.c',
  'ember-profile.c',
  'ember-redaction.c',
  'ember-rows.c',
  'ember-series-builder.c',
  'ember-series.c',
  'ember-span-builder.c',
  'ember-stack-builder.c',
)
uses = ['core/base']
