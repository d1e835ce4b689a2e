sources = files(
  'ember-marshal.c',
  'ember-pstats-table.c',
  'ember-pstats.c',
  'ember-pyinstrument-frames.c',
  'ember-pyinstrument.c',
)
uses = ['formats/common']
