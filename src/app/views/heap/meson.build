sources = files(
  'ember-heap-chart.c',
  'ember-heap-view.c',
  'ember-timeline-page.c',
)
uses = ['render/heap', 'app/views/timeline']
