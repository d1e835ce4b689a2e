#include "ember-column-set.h"

#include "ember-gtk-internals.h"

#define NO_SORT ((EmberColumnSort){ -1, FALSE })

struct _EmberColumnSet {
  GtkColumnView *view;
  EmberTableRows *rows;
  GPtrArray *columns; /* EmberTableColumn */
  EmberColumnSort sort;
  guint changing; /* above 0 while changes of the view's sorter are not the user's */
};

EmberColumnSet *
ember_column_set_new(GtkColumnView *view, EmberTableRows *rows)
{
  EmberColumnSet *self = g_new(EmberColumnSet, 1);

  *self = (EmberColumnSet){ view, rows, g_ptr_array_new(), NO_SORT };
  return self;
}

void
ember_column_set_free(EmberColumnSet *self)
{
  g_warn_if_fail(self->columns->len == 0);

  g_ptr_array_unref(self->columns);
  g_free(self);
}

EmberTableColumn *
ember_column_set_find(const EmberColumnSet *self, int id)
{
  for (guint i = 0; i < self->columns->len; i++) {
    if (ember_table_column_get_spec(self->columns->pdata[i])->id == id)
      return self->columns->pdata[i];
  }
  return NULL;
}

/* Sorting. */

static void
show_sort_arrow(EmberColumnSet *self)
{
  const EmberTableColumn *column = ember_column_set_find(self, self->sort.column);
  GtkColumnViewColumn *shown = column != NULL ? ember_table_column_get_view_column(column) : NULL;

  self->changing++;
  /* Sorting by another column would leave the arrow of the one before. */
  gtk_column_view_sort_by_column(self->view, NULL, GTK_SORT_ASCENDING);
  if (shown != NULL)
    gtk_column_view_sort_by_column(self->view, shown,
                                   self->sort.reversed ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  self->changing--;
}

EmberColumnSort
ember_column_set_get_sort(const EmberColumnSet *self)
{
  return self->sort;
}

void
ember_column_set_set_sort(EmberColumnSet *self, EmberColumnSort sort)
{
  self->sort = sort;
  show_sort_arrow(self);
}

gboolean
ember_column_set_follow_sorter(EmberColumnSet *self)
{
  if (self->changing > 0)
    return FALSE;

  const GtkColumnViewColumn *chosen = ember_column_view_get_sort(self->view, &self->sort.reversed);

  self->sort.column = -1;
  for (guint i = 0; i < self->columns->len && chosen != NULL; i++) {
    if (ember_table_column_get_view_column(self->columns->pdata[i]) == chosen)
      self->sort.column = ember_table_column_get_spec(self->columns->pdata[i])->id;
  }
  return TRUE;
}

/* Which columns are in the view. */

static void
apply_fit(EmberColumnSet *self, EmberTableColumn *column, const EmberColumnFit *fit, guint position)
{
  const gboolean arrives = fit->shown && ember_table_column_get_view_column(column) == NULL;

  self->changing++;
  ember_table_column_apply_fit(column, fit, position);
  self->changing--;
  if (arrives && ember_table_column_get_spec(column)->id == self->sort.column)
    show_sort_arrow(self);
}

void
ember_column_set_fit(EmberColumnSet *self, int width)
{
  g_autofree EmberColumnFit *fits = g_new(EmberColumnFit, self->columns->len);
  guint position = 0;

  for (guint i = 0; i < self->columns->len; i++)
    fits[i] = ember_table_column_get_fit(self->columns->pdata[i]);
  ember_fit_columns(fits, self->columns->len, width > 0 ? width : G_MAXINT);
  for (guint i = 0; i < self->columns->len; i++) {
    apply_fit(self, self->columns->pdata[i], &fits[i], position);
    position += fits[i].shown ? 1 : 0;
  }
}

void
ember_column_set_add(EmberColumnSet *self, const EmberColumn *spec, gpointer owner)
{
  EmberTableColumn *column = ember_table_column_new(spec, owner, self->view, self->rows);

  g_ptr_array_add(self->columns, column);
  apply_fit(self, column, &(EmberColumnFit){ .shown = TRUE },
            g_list_model_get_n_items(gtk_column_view_get_columns(self->view)));
}

void
ember_column_set_clear(EmberColumnSet *self)
{
  ember_column_set_set_sort(self, NO_SORT);
  self->changing++;
  while (self->columns->len > 0)
    ember_table_column_free(g_ptr_array_steal_index(self->columns, self->columns->len - 1));
  self->changing--;
}

/* Across all columns. */

void
ember_column_set_measure(EmberColumnSet *self)
{
  for (guint i = 0; i < self->columns->len; i++)
    ember_table_column_measure(self->columns->pdata[i]);
}

void
ember_column_set_refresh(EmberColumnSet *self, gboolean may_shrink)
{
  for (guint i = 0; i < self->columns->len; i++)
    ember_table_column_refresh(self->columns->pdata[i], may_shrink);
}

gboolean
ember_column_set_is_tree_row(const EmberColumnSet *self, guint row)
{
  for (guint i = 0; i < self->columns->len; i++) {
    const EmberTableColumn *column = self->columns->pdata[i];
    EmberCellContent content;

    if (!ember_table_column_is_wanted(column))
      continue;
    ember_table_column_fill(column, row, &content);
    if (content.expander != EMBER_EXPANDER_NONE)
      return TRUE;
  }
  return FALSE;
}

/* A tab or a line end inside a name would break the table that is pasted. */
static void
append_field(GString *text, const char *field)
{
  for (const char *c = field; c != NULL && *c != '\0'; c++)
    g_string_append_c(text, g_ascii_iscntrl(*c) ? ' ' : *c);
}

void
ember_column_set_append_line(const EmberColumnSet *self, GString *text, guint row)
{
  const char *separator = "";

  for (guint i = 0; i < self->columns->len; i++) {
    const EmberTableColumn *column = self->columns->pdata[i];
    const EmberColumn *spec = ember_table_column_get_spec(column);
    EmberCellContent content = { .text = spec->title };

    if (spec->fill == NULL || !ember_table_column_is_wanted(column))
      continue;
    if (row != EMBER_NO_ROW)
      ember_table_column_fill(column, row, &content);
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
