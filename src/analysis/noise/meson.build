sources = files(
  'ember-change.c',
  'ember-contrast.c',
  'ember-noise-speeds.c',
  'ember-noise.c',
  'ember-run-table.c',
  'ember-statistics.c',
  'ember-witnesses.c',
)
uses = ['analysis/snapshot']
