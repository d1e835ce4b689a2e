sources = files(
  'ember-slice.c',
  'ember-state-band.c',
  'ember-timeline.c',
  'ember-track.c',
)
uses = ['analysis/snapshot']
