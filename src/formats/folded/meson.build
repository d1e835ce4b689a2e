sources = files(
  'ember-austin.c',
  'ember-folded-writer.c',
  'ember-folded.c',
)
uses = ['formats/common']
