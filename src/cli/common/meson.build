sources = files(
  'ember-cli-input.c',
  'ember-cli-options.c',
  'ember-cli-output.c',
  'ember-report-common.c',
)
uses = ['session', 'text']
