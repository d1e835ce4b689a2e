sources = files(
  'ember-disassembly.c',
  'ember-file-finder.c',
  'ember-instructions.c',
  'ember-objdump.c',
  'ember-object-map.c',
  'ember-listing.c',
  'ember-source-file.c',
)
uses = ['process', 'text']
