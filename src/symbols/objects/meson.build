sources = files(
  'ember-debuginfod.c',
  'ember-file-finder.c',
  'ember-mapped-file.c',
  'ember-object-kernel.c',
  'ember-object-search.c',
  'ember-object.c',
  'ember-symbolizer-functions.c',
  'ember-symbolizer.c',
  'ember-unwinder.c',
)
uses = ['core/builder', 'symbols/elf']
needs = [zlib]
