sources = files(
  'ember-activity-chart.c',
  'ember-activity-lanes.c',
  'ember-activity-strip.c',
  'ember-change-summary.c',
  'ember-filter-bar.c',
  'ember-filter-form.c',
  'ember-function-columns.c',
  'ember-function-pane.c',
  'ember-group-pane.c',
  'ember-notes-pane.c',
  'ember-parts-pane.c',
  'ember-run-form.c',
  'ember-runs-pane.c',
)
uses = ['render/timeline', 'app/desktop', 'app/table', 'app/view']
