sources = files(
  'ember-folded-writer.c',
  'ember-folded.c',
)
uses = ['formats/common']
