sources = files(
  'ember-gperftools-cpu.c',
  'ember-gperftools-maps.c',
  'ember-gperftools-text.c',
)
uses = ['formats/addresses']
