sources = files(
  'ember-arena.c',
  'ember-basics.c',
  'ember-decimal.c',
  'ember-enum.c',
  'ember-id-table.c',
  'ember-paths.c',
  'ember-save.c',
  'ember-sort.c',
  'ember-strings.c',
)
needs = [xxhash]
