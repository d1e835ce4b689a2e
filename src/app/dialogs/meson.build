sources = files(
  'ember-export-dialog.c',
  'ember-export-preview.c',
  'ember-preferences.c',
  'ember-record-dialog.c',
  'ember-source-preferences.c',
  'ember-summary-view.c',
)
uses = ['code', 'app/desktop', 'app/view']
