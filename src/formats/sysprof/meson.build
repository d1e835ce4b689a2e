sources = files(
  'ember-sysprof-heap.c',
  'ember-sysprof-processes.c',
  'ember-sysprof-series.c',
  'ember-sysprof-symbols.c',
  'ember-sysprof.c',
)
uses = ['formats/addresses']
