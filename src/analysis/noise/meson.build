sources = files(
  'ember-change.c',
  'ember-noise-speeds.c',
  'ember-noise.c',
  'ember-run-table.c',
  'ember-statistics.c',
)
uses = ['analysis/snapshot']
