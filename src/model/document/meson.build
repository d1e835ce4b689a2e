sources = files(
  'ember-changes.c',
  'ember-display-options.c',
  'ember-document-edits.c',
  'ember-document-properties.c',
  'ember-document-runs.c',
  'ember-document.c',
  'ember-last-analysis.c',
  'ember-loader.c',
  'ember-notebook.c',
  'ember-position-loader.c',
  'ember-range-drag.c',
  'ember-search.c',
  'ember-selection.c',
  'ember-stage.c',
  'ember-undo-stack.c',
  'ember-watcher.c',
)
uses = ['code', 'session', 'model/lists']
