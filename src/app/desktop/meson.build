sources = files(
  'ember-chooser.c',
  'ember-locations.c',
  'ember-portal.c',
  'ember-recent.c',
  'ember-settings.c',
)
needs = [gtk]
