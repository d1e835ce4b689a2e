sources = files(
  'ember-archive.c',
  'ember-decoder.c',
  'ember-read-ahead.c',
  'ember-stream.c',
)
uses = ['core/builder']
needs = [libarchive, zlib, zstd]
