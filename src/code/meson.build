sources = files(
  'ember-code-finder.c',
  'ember-disassembly.c',
  'ember-instructions.c',
  'ember-objdump.c',
  'ember-object-map.c',
  'ember-listing.c',
  'ember-source-file.c',
)
uses = ['process', 'symbols/objects', 'text']
