sources = files(
  'ember-pprof-tables.c',
  'ember-pprof-units.c',
  'ember-pprof-writer.c',
  'ember-pprof.c',
)
uses = ['formats/common', 'symbols/objects']
