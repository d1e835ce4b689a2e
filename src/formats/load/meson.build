sources = files(
  'ember-advice.c',
  'ember-copies.c',
  'ember-core-types.c',
  'ember-file-head.c',
  'ember-file-set.c',
  'ember-find-runs.c',
  'ember-gathering.c',
  'ember-load-archive.c',
  'ember-load-file.c',
  'ember-load.c',
)
uses = ['formats/registry']
