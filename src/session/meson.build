sources = files(
  'ember-analysis.c',
  'ember-export.c',
  'ember-inputs.c',
  'ember-resolution.c',
  'ember-run-arguments.c',
  'ember-scope.c',
)
uses = ['code', 'formats/load', 'formats/source-map', 'analysis/recipes', 'render/paint']
