#include "ember-detail-table.h"

#include "ember-cell-change.h"
#include "ember-order.h"
#include "ember-view.h"

#include <glib/gi18n.h>

struct _EmberDetailTable {
  AdwBin parent_instance;

  gboolean is_path;
  gboolean has_calls_column;
  gboolean has_second_column;
  const EmberSnapshot *snapshot;
  const EmberSnapshot *second;
  const GArray *rows;
  gint64 whole;
  guint32 *order;

  EmberTable *table;
  GtkLabel *empty;
};

G_DEFINE_FINAL_TYPE(EmberDetailTable, ember_detail_table, ADW_TYPE_BIN)

static EmberView *
get_view(EmberDetailTable *self)
{
  return EMBER_VIEW(gtk_widget_get_ancestor(GTK_WIDGET(self), EMBER_TYPE_VIEW));
}

static const EmberDetailRow *
get_row(const EmberDetailTable *self, guint row)
{
  return &g_array_index(self->rows, EmberDetailRow, self->order[row]);
}

static void
fill_distance(const EmberDetailRow *row, EmberCellContent *content)
{
  if (row->nearest == row->farthest)
    g_string_printf(content->scratch, "%u", row->nearest);
  else
    g_string_printf(content->scratch, "%u–%u", row->nearest, row->farthest);
  content->text = content->scratch->str;
}

static void
fill(gpointer owner, guint position, int column, EmberCellContent *content)
{
  EmberDetailTable *self = owner;
  EmberDocument *document = ember_view_get_document(get_view(self));
  const EmberDetailRow *row = get_row(self, position);

  if (row->lacks_costs && (column == EMBER_DETAIL_INCLUSIVE || column == EMBER_DETAIL_SELF)) {
    content->text = "?";
    content->tone = EMBER_TONE_DIM;
    content->tooltip =
        _("The share cannot be estimated: the way there closes a cycle, or costs very little.");
    return;
  }
  switch ((EmberDetailColumn) column) {
  case EMBER_DETAIL_INCLUSIVE:
    ember_cell_set_mean_cost(content, document, self->snapshot->event, row->costs.inclusive,
                             self->whole);
    break;
  case EMBER_DETAIL_SELF:
    ember_cell_set_mean_cost(content, document, self->snapshot->event, row->costs.self,
                             self->whole);
    break;
  case EMBER_DETAIL_SECOND:
    if (self->second != NULL)
      ember_cell_set_mean_cost(content, document, self->second->event, row->second_cost,
                               self->second->total);
    break;
  case EMBER_DETAIL_CALLS:
    ember_cell_set_mean_calls(content, document, row->costs.calls);
    break;
  case EMBER_DETAIL_DISTANCE:
    fill_distance(row, content);
    break;
  case EMBER_DETAIL_FUNCTION:
    ember_cell_set_function(content, document, self->snapshot, row->function);
    content->tone = row->stands_out ? EMBER_TONE_STRONG : EMBER_TONE_NORMAL;
    if (row->is_plain)
      content->badge = NULL;
    break;
  case EMBER_DETAIL_TARGET:
    ember_cell_set_function(content, document, self->snapshot, row->target);
    content->badge = NULL;
    break;
  case EMBER_DETAIL_LOCATION:
    ember_cell_set_location(content, &self->snapshot->profile->functions[row->function]);
    break;
  }
}

static int
compare_rows(gconstpointer left, gconstpointer right, gpointer data)
{
  EmberDetailTable *self = data;
  const EmberFunctionInfo *functions = self->snapshot->profile->functions;
  const EmberDetailRow *a = &g_array_index(self->rows, EmberDetailRow, *(const guint32 *) left);
  const EmberDetailRow *b = &g_array_index(self->rows, EmberDetailRow, *(const guint32 *) right);

  switch (ember_table_get_sort(self->table, NULL)) {
  case EMBER_DETAIL_SELF:
    return EMBER_COMPARE(ember_cost_get_size(b->costs.self), ember_cost_get_size(a->costs.self));
  case EMBER_DETAIL_CALLS:
    return EMBER_COMPARE(b->costs.calls, a->costs.calls);
  case EMBER_DETAIL_DISTANCE:
    return EMBER_COMPARE(b->nearest, a->nearest);
  case EMBER_DETAIL_FUNCTION:
    return g_ascii_strcasecmp(functions[a->function].name, functions[b->function].name);
  case EMBER_DETAIL_TARGET:
    return g_ascii_strcasecmp(functions[a->target].name, functions[b->target].name);
  default:
    return EMBER_COMPARE(ember_cost_get_size(b->costs.inclusive),
                         ember_cost_get_size(a->costs.inclusive));
  }
}

static void
sort_rows(EmberDetailTable *self)
{
  const guint length = self->rows != NULL ? self->rows->len : 0;
  gboolean reversed = FALSE;

  self->order = g_renew(guint32, self->order, length);
  for (guint i = 0; i < length; i++)
    self->order[i] = i;
  if (!self->is_path) {
    ember_table_get_sort(self->table, &reversed);
    g_qsort_with_data(self->order, length, sizeof *self->order, compare_rows, self);
  }
  if (reversed)
    ember_reverse_ids(self->order, length);
  ember_table_set_length(self->table, length);
}

static void
on_row_activated(EmberDetailTable *self, guint row)
{
  ember_selection_set_function(
      ember_document_get_selection(ember_view_get_document(get_view(self))),
      get_row(self, row)->function);
}

static char *
describe_stack(const EmberDetailTable *self, guint last)
{
  GString *stack = g_string_new(NULL);

  for (guint row = 0; row <= last; row++) {
    g_string_append(stack, row > 0 ? "\n" : "");
    g_string_append(stack, self->snapshot->profile->functions[get_row(self, row)->function].name);
  }
  return g_string_free(stack, FALSE);
}

static void
on_row_menu(EmberDetailTable *self, guint row, double x, double y)
{
  g_autofree char *stack = self->is_path ? describe_stack(self, row) : NULL;

  ember_view_popup_function_menu(get_view(self), GTK_WIDGET(self->table), x, y,
                                 get_row(self, row)->function, stack, NULL);
}

EmberDetailTable *
ember_detail_table_new(const char *label, const char *empty, gboolean is_path)
{
  EmberDetailTable *self = g_object_new(EMBER_TYPE_DETAIL_TABLE, NULL);

  self->is_path = is_path;
  g_object_set(self->table, "label", label, NULL);
  gtk_label_set_text(self->empty, empty);
  return self;
}

EmberTable *
ember_detail_table_get_table(EmberDetailTable *self)
{
  g_return_val_if_fail(EMBER_IS_DETAIL_TABLE(self), NULL);

  return self->table;
}

void
ember_detail_table_add_column(EmberDetailTable *self, EmberDetailColumn column, const char *title,
                              const char *tooltip)
{
  g_return_if_fail(EMBER_IS_DETAIL_TABLE(self));

  static const guint widths[] = {
    [EMBER_DETAIL_INCLUSIVE] = 7, [EMBER_DETAIL_SELF] = 7,     [EMBER_DETAIL_CALLS] = 4,
    [EMBER_DETAIL_DISTANCE] = 3,  [EMBER_DETAIL_FUNCTION] = 8, [EMBER_DETAIL_TARGET] = 10,
    [EMBER_DETAIL_LOCATION] = 24, [EMBER_DETAIL_SECOND] = 7,
  };
  const gboolean is_name = column == EMBER_DETAIL_FUNCTION || column == EMBER_DETAIL_TARGET;
  const gboolean is_text = is_name || column == EMBER_DETAIL_LOCATION;
  const EmberColumn spec = {
    .id = column,
    .title = title,
    .tooltip = tooltip,
    .kind = is_text ? EMBER_CELL_TEXT : EMBER_CELL_NUMBER,
    .width = widths[column],
    .expand = is_name,
    .sortable = !self->is_path && column != EMBER_DETAIL_LOCATION,
    .fill = fill,
    .gives_way = column == EMBER_DETAIL_LOCATION || column == EMBER_DETAIL_CALLS ||
                 column == EMBER_DETAIL_DISTANCE,
  };

  ember_table_add_column(self->table, &spec, self);
  self->has_calls_column |= column == EMBER_DETAIL_CALLS;
  self->has_second_column |= column == EMBER_DETAIL_SECOND;
  if (column == EMBER_DETAIL_INCLUSIVE && spec.sortable)
    ember_table_set_sort(self->table, column, FALSE);
}

void
ember_detail_table_show(EmberDetailTable *self, const EmberSnapshot *snapshot,
                        const EmberSnapshot *second, const GArray *rows, gint64 whole)
{
  g_return_if_fail(EMBER_IS_DETAIL_TABLE(self));

  self->snapshot = snapshot;
  self->second = second;
  self->rows = rows;
  self->whole = whole;
  sort_rows(self);
  if (self->has_calls_column)
    ember_table_set_column_visible(self->table, EMBER_DETAIL_CALLS, snapshot->has_calls);
  if (self->has_second_column) {
    ember_table_set_column_visible(self->table, EMBER_DETAIL_SECOND, second != NULL);
    if (second != NULL)
      ember_table_set_column_title(self->table, EMBER_DETAIL_SECOND, second->event->name);
  }
  ember_table_scroll_to(self->table, 0);
  gtk_widget_set_visible(GTK_WIDGET(self->empty), rows->len == 0);
}

void
ember_detail_table_clear(EmberDetailTable *self)
{
  g_return_if_fail(EMBER_IS_DETAIL_TABLE(self));

  ember_table_set_length(self->table, 0);
  self->snapshot = self->second = NULL;
  self->rows = NULL;
}

GtkWidget *
ember_detail_table_pair(EmberDetailTable *left, EmberDetailTable *right)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_box_set_homogeneous(GTK_BOX(box), TRUE);
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(left));
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(right));
  gtk_widget_add_css_class(GTK_WIDGET(right), "second-of-pair");
  return box;
}

static void
ember_detail_table_finalize(GObject *object)
{
  g_free(EMBER_DETAIL_TABLE(object)->order);
  G_OBJECT_CLASS(ember_detail_table_parent_class)->finalize(object);
}

static void
ember_detail_table_class_init(EmberDetailTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_detail_table_finalize;
  g_type_ensure(EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-detail-table.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberDetailTable, table);
  gtk_widget_class_bind_template_child(widget_class, EmberDetailTable, empty);
  gtk_widget_class_bind_template_callback(widget_class, sort_rows);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_row_menu);
}

static void
ember_detail_table_init(EmberDetailTable *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
