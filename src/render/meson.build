render_sources = [
  'ember-box-filler.c',
  'ember-caption.c',
  'ember-color.c',
  'ember-drawing.c',
  'ember-flame-chart.c',
  'ember-flame-layout.c',
  'ember-graph-layout.c',
  'ember-graph-painter.c',
  'ember-image.c',
  'ember-labels.c',
  'ember-layout.c',
  'ember-look.c',
  'ember-painter.c',
  'ember-palette.c',
  'ember-picture-frames.c',
  'ember-picture.c',
  'ember-plot.c',
  'ember-rect.c',
  'ember-sheet.c',
  'ember-svg.c',
  'ember-timeline-layout.c',
  'ember-timeline-paint.c',
  'ember-timeline-scene.c',
  'ember-timeline-svg.c',
  'ember-treemap-layout.c',
]
render_deps = [analysis_dep, dependency('pangocairo')]

render_resources = gnome.compile_resources('ember-render-resources', 'ember-render.gresource.xml',
  c_name: 'ember_render',
)

render_dep = declare_dependency(
  link_with: static_library('ember-render', render_sources, render_resources,
    dependencies: render_deps + [dependency('librsvg-2.0'), dependency('cairo-pdf'), dependency('libxxhash')]),
  include_directories: '.',
  dependencies: render_deps,
)
