sources = files(
  'ember-jfr-chunk.c',
  'ember-jfr-costs.c',
  'ember-jfr-series.c',
  'ember-jfr-stacks.c',
  'ember-jfr-types.c',
  'ember-jfr.c',
)
uses = ['formats/common']
