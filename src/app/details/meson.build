sources = files(
  'ember-calls-pane.c',
  'ember-chain-view.c',
  'ember-cycle-view.c',
  'ember-detail-pages.c',
  'ember-detail-table.c',
  'ember-detail-view.c',
  'ember-details-pane.c',
  'ember-durations-view.c',
  'ember-event-editor.c',
  'ember-events-view.c',
  'ember-histogram.c',
  'ember-part-costs-view.c',
  'ember-all-calls-view.c',
)
uses = ['app/table', 'app/view']
