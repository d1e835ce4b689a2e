sources = files(
  'ember-flame-chart.c',
  'ember-flame-layout.c',
  'ember-layout.c',
  'ember-look.c',
  'ember-painter.c',
  'ember-picture-frames.c',
  'ember-picture.c',
  'ember-plot.c',
  'ember-treemap-layout.c',
)
sources += gnome.compile_resources('ember-render-resources', 'ember-render.gresource.xml',
  c_name: 'ember_render',
)
uses = ['text', 'render/paint']
