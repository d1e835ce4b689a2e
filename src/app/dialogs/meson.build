sources = files(
  'ember-analysis-prompt.c',
  'ember-export-dialog.c',
  'ember-export-preview.c',
  'ember-note-editor.c',
  'ember-preferences.c',
  'ember-record-dialog.c',
  'ember-record-form.c',
  'ember-save-dialog.c',
  'ember-source-preferences.c',
  'ember-symbols-view.c',
)
uses = ['code', 'record', 'app/desktop', 'app/view']
