sources = files(
  'ember-cell-change.c',
  'ember-cell-content.c',
  'ember-cell.c',
  'ember-column-set.c',
  'ember-gtk-internals.c',
  'ember-row-selection.c',
  'ember-table-column.c',
  'ember-table-geometry.c',
  'ember-table-rows.c',
  'ember-table.c',
)
uses = ['text', 'model/document', 'app/widgets']
