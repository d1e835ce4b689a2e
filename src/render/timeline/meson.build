sources = files(
  'ember-series-cursor.c',
  'ember-series-layout.c',
  'ember-series-painter.c',
  'ember-time-window.c',
  'ember-timeline-layout.c',
  'ember-timeline-cairo.c',
  'ember-timeline-painter.c',
  'ember-timeline-states.c',
  'ember-timeline-svg.c',
  'ember-track-folds.c',
)
uses = ['analysis/timeline', 'text', 'render/paint']
