sources = files(
  'ember-drop-zones.c',
  'ember-menus.c',
  'ember-page-actions.c',
  'ember-start-page.c',
  'ember-view-pages.c',
  'ember-window-actions.c',
  'ember-window-files.c',
  'ember-window.c',
  'ember-workspace.c',
)
uses = [
  'app/dialogs',
  'app/views/flame',
  'app/views/call-tree',
  'app/views/call-graph',
  'app/views/timeline',
  'app/views/code',
  'app/views/runs',
  'app/details',
  'app/panes',
]
