sources = files(
  'ember-matching.c',
  'ember-name-class.c',
  'ember-name-tokens.c',
  'ember-names.c',
  'ember-renaming.c',
)
uses = ['core/profile']
needs = [libiberty]
