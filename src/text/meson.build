sources = files(
  'ember-caption.c',
  'ember-escape.c',
  'ember-finding-text.c',
  'ember-held-text.c',
  'ember-location-text.c',
  'ember-overview-report.c',
  'ember-lacks.c',
  'ember-report-table.c',
  'ember-report.c',
  'ember-call-site-text.c',
  'ember-titles.c',
  'ember-verdict-text.c',
)
uses = ['analysis/overview']
