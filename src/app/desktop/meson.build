sources = files(
  'ember-chooser.c',
  'ember-locations.c',
  'ember-portal.c',
  'ember-recent.c',
  'ember-settings.c',
  'ember-source-paths.c',
)
uses = ['core/base']
needs = [gtk]
