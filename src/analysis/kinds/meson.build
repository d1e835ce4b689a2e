sources = files(
  'ember-function-kind.c',
  'ember-known-names.c',
  'ember-libraries.c',
)
uses = ['core/profile']
