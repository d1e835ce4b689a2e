sources = files(
  'ember-foreign.c',
  'ember-formats.c',
  'ember-writers.c',
)
uses = [
  'formats/callgrind',
  'formats/firefox',
  'formats/folded',
  'formats/gperftools',
  'formats/heaptrack',
  'formats/jfr',
  'formats/perf',
  'formats/perf-data',
  'formats/perfetto',
  'formats/pprof',
  'formats/python',
  'formats/speedscope',
  'formats/stackprof',
  'formats/sysprof',
  'formats/trace',
  'formats/tracers',
  'formats/valgrind-heap',
]
