sources = files(
  'ember-heaptrack.c',
)
uses = ['formats/common']
