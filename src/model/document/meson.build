sources = files(
  'ember-document-compute.c',
  'ember-document-load.c',
  'ember-document-query.c',
  'ember-document-runs.c',
  'ember-document-search.c',
  'ember-document-selection.c',
  'ember-document-watch.c',
  'ember-document.c',
  'ember-part.c',
)
uses = ['session', 'model/lists']
