#include "ember-row-selection.h"

#include "ember-gtk-internals.h"
#include "ember-table-geometry.h"

struct _EmberRowSelection {
  GObject parent_instance;

  GListModel *model;
  guint length; /* of the rows that have been passed on */
  GtkBitset *rows;
};

static guint chosen_signal;

static GType
get_item_type(GListModel *model)
{
  return g_list_model_get_item_type(EMBER_ROW_SELECTION(model)->model);
}

static guint
get_n_items(GListModel *model)
{
  return EMBER_ROW_SELECTION(model)->length;
}

static gpointer
get_item(GListModel *model, guint position)
{
  const EmberRowSelection *self = EMBER_ROW_SELECTION(model);

  if (position >= self->length)
    return NULL;
  if (position >= g_list_model_get_n_items(self->model))
    return g_object_new(get_item_type(model), NULL);
  return g_list_model_get_item(self->model, position);
}

static void
list_model_init(GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static guint
count_real_rows(const EmberRowSelection *self)
{
  return MIN(self->length, g_list_model_get_n_items(self->model));
}

/* Takes @rows. GTK binds every row of a changed range again, so a selection that moves is told as
 * two changes, without the rows between them. */
static void
replace_rows(EmberRowSelection *self, GtkBitset *rows)
{
  g_autoptr(GtkBitset) changes = self->rows;
  GtkSelectionModel *model = GTK_SELECTION_MODEL(self);

  self->rows = rows;
  gtk_bitset_difference(changes, rows);
  gtk_bitset_remove_range_closed(changes, self->length, G_MAXUINT);

  const guint first = gtk_bitset_get_minimum(changes);
  const guint last = gtk_bitset_get_maximum(changes);

  if (gtk_bitset_get_size(changes) == 2) {
    gtk_selection_model_selection_changed(model, first, 1);
    gtk_selection_model_selection_changed(model, last, 1);
  } else if (!gtk_bitset_is_empty(changes)) {
    gtk_selection_model_selection_changed(model, first, last - first + 1);
  }
}

static gboolean
is_selected(GtkSelectionModel *model, guint position)
{
  return gtk_bitset_contains(EMBER_ROW_SELECTION(model)->rows, position);
}

static GtkBitset *
get_selection_in_range(GtkSelectionModel *model, guint position, guint n_items)
{
  return gtk_bitset_copy(EMBER_ROW_SELECTION(model)->rows);
}

static gboolean
set_selection(GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
  EmberRowSelection *self = EMBER_ROW_SELECTION(model);
  g_autoptr(GtkBitset) added = gtk_bitset_copy(selected);
  GtkBitset *rows = gtk_bitset_copy(self->rows);

  gtk_bitset_intersect(added, mask);
  gtk_bitset_subtract(rows, mask);
  gtk_bitset_union(rows, added);
  gtk_bitset_remove_range_closed(rows, count_real_rows(self), G_MAXUINT);
  replace_rows(self, rows);
  g_signal_emit(self, chosen_signal, 0);
  return TRUE;
}

static void
selection_model_init(GtkSelectionModelInterface *iface)
{
  iface->is_selected = is_selected;
  iface->get_selection_in_range = get_selection_in_range;
  iface->set_selection = set_selection;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(EmberRowSelection, ember_row_selection, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init)
                                  G_IMPLEMENT_INTERFACE(GTK_TYPE_SELECTION_MODEL,
                                                        selection_model_init))

static void
set_length(EmberRowSelection *self, guint length)
{
  const guint old_length = self->length;
  const guint kept = MIN(old_length, length);

  self->length = length;
  if (length != old_length)
    g_list_model_items_changed(G_LIST_MODEL(self), kept, old_length - kept, length - kept);
}

gboolean
ember_row_selection_step(EmberRowSelection *self, guint most_added, guint most_dropped)
{
  g_return_val_if_fail(EMBER_IS_ROW_SELECTION(self), FALSE);

  const guint wanted = g_list_model_get_n_items(self->model);
  const EmberRowBudget budget = { EMBER_LIST_ROWS_WITH_WIDGETS, most_added, most_dropped };
  GtkBitset *rows = gtk_bitset_copy(self->rows);

  gtk_bitset_remove_range_closed(rows, wanted, G_MAXUINT);
  replace_rows(self, rows);
  set_length(self, ember_step_length(self->length, wanted, budget));
  return self->length != wanted;
}

void
ember_row_selection_extend_to(EmberRowSelection *self, guint row)
{
  g_return_if_fail(EMBER_IS_ROW_SELECTION(self));

  if (row >= self->length && row < g_list_model_get_n_items(self->model))
    set_length(self, g_list_model_get_n_items(self->model));
}

static void
ember_row_selection_finalize(GObject *object)
{
  EmberRowSelection *self = EMBER_ROW_SELECTION(object);

  g_object_unref(self->model);
  gtk_bitset_unref(self->rows);
  G_OBJECT_CLASS(ember_row_selection_parent_class)->finalize(object);
}

static void
ember_row_selection_class_init(EmberRowSelectionClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_row_selection_finalize;
  chosen_signal = g_signal_new("chosen", EMBER_TYPE_ROW_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);
}

static void
ember_row_selection_init(EmberRowSelection *self)
{
  self->rows = gtk_bitset_new_empty();
}

EmberRowSelection *
ember_row_selection_new(GListModel *model)
{
  g_return_val_if_fail(G_IS_LIST_MODEL(model), NULL);

  EmberRowSelection *self = g_object_new(EMBER_TYPE_ROW_SELECTION, NULL);

  self->model = g_object_ref(model);
  return self;
}

void
ember_row_selection_set(EmberRowSelection *self, guint row)
{
  g_return_if_fail(EMBER_IS_ROW_SELECTION(self));

  replace_rows(self, row < g_list_model_get_n_items(self->model) ? gtk_bitset_new_range(row, 1)
                                                                 : gtk_bitset_new_empty());
}

const GtkBitset *
ember_row_selection_get(EmberRowSelection *self)
{
  g_return_val_if_fail(EMBER_IS_ROW_SELECTION(self), NULL);

  return self->rows;
}
