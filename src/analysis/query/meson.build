sources = files(
  'ember-filter.c',
  'ember-formula.c',
  'ember-metric.c',
  'ember-pattern.c',
  'ember-query.c',
)
uses = ['core/profile']
