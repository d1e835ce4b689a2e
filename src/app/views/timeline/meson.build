sources = files(
  'ember-heap-chart.c',
  'ember-heap-view.c',
  'ember-slice-text.c',
  'ember-time-axis.c',
  'ember-timeline-chart.c',
  'ember-timeline-cursor.c',
  'ember-timeline-input.c',
  'ember-timeline-jobs.c',
  'ember-timeline-marks.c',
  'ember-timeline-overview.c',
  'ember-timeline-page.c',
  'ember-timeline-state.c',
  'ember-timeline-view.c',
)
uses = ['render/heap', 'app/view']
