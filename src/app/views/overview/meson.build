sources = files(
  'ember-evidence.c',
  'ember-facts-view.c',
  'ember-overview-list.c',
  'ember-overview-row.c',
  'ember-overview-view.c',
)
uses = ['app/view']
