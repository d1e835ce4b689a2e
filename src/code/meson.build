sources = files(
  'ember-annotation-sides.c',
  'ember-code-files.c',
  'ember-control-flow.c',
  'ember-disassembly.c',
  'ember-embedded-code.c',
  'ember-instructions.c',
  'ember-lines.c',
  'ember-objdump.c',
  'ember-object-map.c',
  'ember-listing.c',
  'ember-source-file.c',
)
uses = ['process', 'symbols/objects', 'text']
