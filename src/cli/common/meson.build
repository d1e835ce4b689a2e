sources = files(
  'ember-calls-diff.c',
  'ember-change-columns.c',
  'ember-cli-input.c',
  'ember-cli-options.c',
  'ember-cli-output.c',
  'ember-cli-saved.c',
  'ember-cli-verdict.c',
  'ember-diff-report.c',
  'ember-report-common.c',
)
uses = ['session', 'text']
