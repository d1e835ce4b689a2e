sources = files(
  'ember-timeline-layout.c',
  'ember-timeline-paint.c',
  'ember-timeline-scene.c',
  'ember-timeline-svg.c',
)
uses = ['analysis/timeline', 'text', 'render/paint']
