sources = files(
  'ember-decoder.c',
  'ember-stream.c',
)
uses = ['core/profile']
needs = [libarchive, zlib]
