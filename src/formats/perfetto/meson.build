sources = files(
  'ember-perfetto-annotations.c',
  'ember-perfetto-atrace.c',
  'ember-perfetto-clocks.c',
  'ember-perfetto-event.c',
  'ember-perfetto-samples.c',
  'ember-perfetto-sequence.c',
  'ember-perfetto-tracks.c',
  'ember-perfetto.c',
)
uses = ['formats/trace', 'symbols/objects']
