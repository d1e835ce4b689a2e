sources = files(
  'ember-call-graph-view.c',
  'ember-graph-canvas.c',
)
uses = ['render/graph', 'app/desktop', 'app/view']
