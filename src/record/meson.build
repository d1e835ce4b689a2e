sources = files(
  'ember-callgrind-process.c',
  'ember-command-line.c',
  'ember-looks.c',
  'ember-profiler-callgrind.c',
  'ember-profiler-heaptrack.c',
  'ember-profiler-perf.c',
  'ember-profiler-runtimes.c',
  'ember-profiler.c',
  'ember-recording-cache.c',
  'ember-recording.c',
  'ember-run-folder.c',
)
sources += gnome.compile_resources('ember-record-resources', 'ember-record.gresource.xml',
  c_name: 'ember_record',
)
uses = ['process', 'formats/load']
