sources = files(
  'ember-analysis.c',
  'ember-export.c',
  'ember-inputs.c',
  'ember-resolution.c',
  'ember-run-arguments.c',
  'ember-saved-code.c',
  'ember-saved-privacy.c',
  'ember-saved-record.c',
  'ember-saving.c',
  'ember-scope.c',
  'ember-user-notes.c',
)
uses = ['code', 'formats/load', 'formats/source-map', 'analysis/recipes', 'render/paint']
