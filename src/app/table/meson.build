sources = files(
  'ember-cell-change.c',
  'ember-cell-content.c',
  'ember-cell.c',
  'ember-row-selection.c',
  'ember-table-columns.c',
  'ember-table-input.c',
  'ember-table-text.c',
  'ember-table.c',
)
uses = ['model/document', 'app/widgets']
