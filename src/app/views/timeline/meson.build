sources = files(
  'ember-slice-text.c',
  'ember-timeline-chart-draw.c',
  'ember-timeline-chart-input.c',
  'ember-timeline-chart.c',
  'ember-timeline-overview.c',
  'ember-timeline-view.c',
)
uses = ['render/timeline', 'app/views/flame']
