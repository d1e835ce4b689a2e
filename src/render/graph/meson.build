sources = files(
  'ember-call-graph-subject.c',
  'ember-control-flow-subject.c',
  'ember-graph-layout.c',
  'ember-graph-painter.c',
)
uses = ['process', 'analysis/function', 'code', 'render/paint']
needs = [pangocairo]
