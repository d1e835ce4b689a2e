sources = files(
  'ember-coarse-times.c',
  'ember-columns.c',
  'ember-saved-file.c',
  'ember-saved-reader.c',
  'ember-saved-tables.c',
  'ember-saved-writer.c',
)
uses = ['formats/common']
needs = [zlib, zstd]
