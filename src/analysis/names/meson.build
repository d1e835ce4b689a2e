sources = files(
  'ember-abbreviations.c',
  'ember-load-shifts.c',
  'ember-matching.c',
  'ember-name-class.c',
  'ember-name-tokens.c',
  'ember-names.c',
  'ember-rename-rules.c',
  'ember-renaming.c',
  'ember-run-marks.c',
)
uses = ['analysis/query']
needs = [libiberty]
