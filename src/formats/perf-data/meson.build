sources = files(
  'ember-perf-chain.c',
  'ember-perf-data.c',
  'ember-perf-dumps.c',
  'ember-perf-events.c',
  'ember-perf-file.c',
  'ember-perf-frames.c',
  'ember-perf-input.c',
  'ember-perf-queue.c',
  'ember-perf-replay.c',
  'ember-perf-sample.c',
  'ember-perf-setup.c',
  'ember-perf-tasks.c',
  'ember-perf-waits.c',
)
uses = ['formats/addresses']
needs = [zstd]
