sources = files(
  'ember-slice.c',
  'ember-timeline.c',
  'ember-track.c',
)
uses = ['analysis/snapshot']
