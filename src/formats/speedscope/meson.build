sources = files(
  'ember-speedscope-writer.c',
  'ember-speedscope.c',
)
uses = ['formats/common']
needs = [yajl]
