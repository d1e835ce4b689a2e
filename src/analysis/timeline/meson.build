sources = files(
  'ember-activity.c',
  'ember-periods.c',
  'ember-series-track.c',
  'ember-slice.c',
  'ember-state-band.c',
  'ember-timeline.c',
  'ember-track.c',
  'ember-whole-time.c',
)
uses = ['analysis/kinds', 'analysis/snapshot']
