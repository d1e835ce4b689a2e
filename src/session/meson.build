sources = files(
  'ember-export-target.c',
  'ember-narrowing.c',
  'ember-sources.c',
)
uses = ['formats/load', 'analysis/compare', 'render/paint']
