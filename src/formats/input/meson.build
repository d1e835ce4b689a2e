sources = files(
  'ember-archive.c',
  'ember-decoder.c',
  'ember-stream.c',
)
uses = ['core/profile']
needs = [libarchive, zlib, zstd]
