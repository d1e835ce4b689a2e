sources = files(
  'ember-dftracer.c',
  'ember-trace-event.c',
  'ember-trace-samples.c',
  'ember-trace-series.c',
  'ember-trace-threads.c',
  'ember-trace.c',
)
uses = ['formats/dart', 'formats/v8']
