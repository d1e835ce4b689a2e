sources = files(
  'ember-arguments.c',
  'ember-cost-lines.c',
  'ember-cost-text.c',
  'ember-deferred.c',
  'ember-object-info.c',
  'ember-process-table.c',
  'ember-profile.c',
  'ember-redaction.c',
  'ember-rows.c',
  'ember-series.c',
)
uses = ['core/base']
