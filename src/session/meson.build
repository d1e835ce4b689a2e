sources = files(
  'ember-export-target.c',
  'ember-narrowing.c',
  'ember-inputs.c',
)
uses = ['formats/load', 'analysis/compare', 'render/paint']
