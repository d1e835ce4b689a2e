sources = files(
  'ember-call-graph-view.c',
  'ember-control-flow-view.c',
  'ember-graph-canvas.c',
  'ember-graph-view.c',
)
uses = ['render/graph', 'app/desktop', 'app/view']
