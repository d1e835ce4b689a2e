sources = files(
  'ember-function-menu.c',
  'ember-match-label.c',
  'ember-my-code-button.c',
  'ember-pages.c',
  'ember-run-names.c',
  'ember-view.c',
)
uses = ['text', 'model/document', 'app/desktop', 'app/widgets']
