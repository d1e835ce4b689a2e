sources = files(
  'ember-flame-camera.c',
  'ember-flame-chart.c',
  'ember-flame-focus.c',
  'ember-flame-layout.c',
  'ember-fold-label.c',
  'ember-folds.c',
  'ember-layout.c',
  'ember-frame-style.c',
  'ember-painter.c',
  'ember-flame-svg-attributes.c',
  'ember-flame-svg-frames.c',
  'ember-flame-svg.c',
  'ember-panel-set.c',
  'ember-treemap-layout.c',
)
sources += gnome.compile_resources('ember-render-resources', 'ember-render.gresource.xml',
  c_name: 'ember_render',
)
uses = ['analysis/recipes', 'text', 'render/paint']
