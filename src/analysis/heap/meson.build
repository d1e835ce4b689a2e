sources = files(
  'ember-heap-history.c',
)
uses = ['analysis/snapshot']
