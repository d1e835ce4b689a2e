sources = files(
  'ember-code-job.c',
  'ember-code-view.c',
  'ember-editor.c',
  'ember-listing-gutter.c',
  'ember-listing-rows.c',
  'ember-listing.c',
  'ember-machine-code-view.c',
  'ember-source-view.c',
)
uses = ['app/dialogs']
needs = [gtksourceview]
