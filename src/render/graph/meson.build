sources = files(
  'ember-graph-layout.c',
  'ember-graph-painter.c',
)
uses = ['process', 'analysis/function', 'render/paint']
needs = [pangocairo]
