/* The rows of an EmberTable as text. */
#include "ember-table-private.h"

char *
ember_table_get_text(EmberTable *self, guint row, int column)
{
  const EmberTableColumn *found = ember_table_find_column(self, column);
  EmberCellContent content;

  g_return_val_if_fail(found != NULL && row < ember_table_get_length(self), NULL);

  ember_table_fill(found, row, &content);
  return g_strdup(content.text != NULL ? content.text : "");
}

/* A tab or a line end inside a name would break the table that is pasted. */
static void
append_field(GString *text, const char *field)
{
  for (const char *c = field; c != NULL && *c != '\0'; c++)
    g_string_append_c(text, g_ascii_iscntrl(*c) ? ' ' : *c);
}

/* The titles for EMBER_NO_ROW. */
static void
append_line(EmberTable *self, GString *text, guint row)
{
  const char *separator = "";

  for (guint i = 0; i < self->columns->len; i++) {
    const EmberTableColumn *column = self->columns->pdata[i];
    EmberCellContent content = { .text = column->title };

    if (column->spec.fill == NULL || !column->wanted)
      continue;
    if (row != EMBER_NO_ROW)
      ember_table_fill(column, row, &content);
    g_string_append_printf(text, "%s%*s", separator, (int) MIN(content.indent, 100) * 2, "");
    append_field(text, content.text);
    if (content.detail != NULL && *content.detail != '\0') {
      g_string_append_c(text, ' ');
      append_field(text, content.detail);
    }
    separator = "\t";
  }
  g_string_append_c(text, '\n');
}

char *
ember_table_copy_selected(EmberTable *self)
{
  GtkBitsetIter iter;
  GString *text;
  guint row;

  if (!gtk_bitset_iter_init_first(&iter, ember_row_selection_get(self->selection), &row))
    return NULL;
  text = g_string_new(NULL);
  append_line(self, text, EMBER_NO_ROW);
  do
    append_line(self, text, row);
  while (gtk_bitset_iter_next(&iter, &row));
  return g_string_free(text, FALSE);
}
