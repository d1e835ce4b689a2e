sources = files(
  'ember-code-job.c',
  'ember-code-view.c',
  'ember-editor.c',
  'ember-listing-view-gutter.c',
  'ember-listing-view-rows.c',
  'ember-listing-view.c',
  'ember-machine-code-view.c',
  'ember-source-view.c',
)
uses = ['app/dialogs']
needs = [gtksourceview]
