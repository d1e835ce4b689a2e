sources = files(
  'ember-costs.c',
  'ember-filter.c',
  'ember-formula.c',
  'ember-held.c',
  'ember-metric.c',
  'ember-pattern.c',
  'ember-query.c',
)
uses = ['core/builder']
