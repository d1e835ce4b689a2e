sources = files(
  'ember-perf-data.c',
  'ember-perf-line.c',
  'ember-perf-stack.c',
  'ember-perf.c',
)
uses = ['process', 'formats/common']
