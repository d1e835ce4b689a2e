sources = files(
  'ember-debug-info.c',
  'ember-debug-names.c',
  'ember-elf-borders.c',
  'ember-elf-stubs.c',
  'ember-elf-symbols.c',
  'ember-elf.c',
  'ember-regular-file.c',
  'ember-unwind-rule.c',
  'ember-unwind-table.c',
)
uses = ['symbols/tables']
needs = [libarchive, libdw]
