sources = files(
  'ember-series-track.c',
  'ember-slice.c',
  'ember-state-band.c',
  'ember-timeline.c',
  'ember-track.c',
)
uses = ['analysis/snapshot']
