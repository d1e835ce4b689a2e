sources = files(
  'ember-cli-compare.c',
  'ember-cli-input.c',
  'ember-cli-options.c',
  'ember-cli-output.c',
  'ember-report-common.c',
)
uses = ['formats/load', 'text']
