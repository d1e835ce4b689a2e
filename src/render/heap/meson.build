sources = files(
  'ember-heap-cairo.c',
  'ember-heap-painter.c',
  'ember-heap-svg.c',
)
uses = ['analysis/heap', 'render/timeline']
