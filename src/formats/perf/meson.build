sources = files(
  'ember-perf-line.c',
  'ember-perf-stack.c',
  'ember-perf.c',
)
uses = ['formats/common']
