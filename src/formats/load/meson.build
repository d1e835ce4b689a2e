sources = files(
  'ember-advice.c',
  'ember-file-head.c',
  'ember-file-set.c',
  'ember-find-runs.c',
  'ember-foreign.c',
  'ember-formats.c',
  'ember-load-file.c',
  'ember-load.c',
  'ember-writers.c',
)
uses = [
  'formats/callgrind',
  'formats/firefox',
  'formats/folded',
  'formats/perf',
  'formats/pprof',
  'formats/python',
  'formats/speedscope',
  'formats/trace',
]
