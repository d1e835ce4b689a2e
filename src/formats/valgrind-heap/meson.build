sources = files(
  'ember-dhat.c',
  'ember-massif.c',
  'ember-valgrind-frame.c',
)
uses = ['formats/common']
