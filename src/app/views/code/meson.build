sources = files(
  'ember-code-job.c',
  'ember-code-link.c',
  'ember-code-view.c',
  'ember-editor.c',
  'ember-find-bar.c',
  'ember-listing-copy.c',
  'ember-listing-gutter.c',
  'ember-listing-notes.c',
  'ember-listing-text.c',
  'ember-listing-view.c',
  'ember-machine-code-view.c',
  'ember-row-box.c',
  'ember-source-view.c',
  'ember-text-scroller.c',
)
uses = ['code', 'app/desktop', 'app/view']
needs = [gtksourceview]
