#include "ember-parts-pane.h"

#include "ember-order.h"
#include "ember-part.h"
#include "ember-ranking.h"
#include "ember-table.h"
#include "ember-titles.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

struct _EmberPartsPane {
  EmberView parent_instance;

  EmberTable *table;
  GtkLabel *count_label;
  GtkPopover *range_popover;
  GtkEditable *range_entry;
  GtkLabel *range_error;
  GMenuModel *row_menu;

  guint32 *order; /* row -> part */
  double whole;   /* the cost of all parts, but for inactive ones that only summarise others */
};

/* What a command makes of a part, by whether its row is selected. */
typedef enum {
  TURN_OFF,
  TURN_ON,
  LEAVE,
  INVERT,
} Change;

static const struct {
  const char *action;
  Change selected;
  Change others;
} commands[] = {
  { "parts.all", TURN_ON, TURN_ON },   { "parts.none", TURN_OFF, TURN_OFF },
  { "parts.invert", INVERT, INVERT },  { "parts.only", TURN_ON, TURN_OFF },
  { "parts.include", TURN_ON, LEAVE }, { "parts.exclude", TURN_OFF, LEAVE },
};

G_DEFINE_FINAL_TYPE(EmberPartsPane, ember_parts_pane, EMBER_TYPE_VIEW)

static EmberDocument *
get_document(EmberPartsPane *self)
{
  return ember_view_get_document(EMBER_VIEW(self));
}

/* NULL for a row that is left over from another profile. */
static EmberPart *
get_part(EmberPartsPane *self, guint row)
{
  if (get_document(self) == NULL || row >= ember_table_get_length(self->table))
    return NULL;
  return g_list_model_get_item(ember_document_get_parts(get_document(self)), self->order[row]);
}

static void
fill_cell(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberPartsPane *self = owner;
  g_autoptr(EmberPart) part = get_part(self, row);
  const EmberPartInfo *info;

  if (part == NULL)
    return;
  info = ember_part_get_info(part);
  if (column == EMBER_PARTS_COLUMN_NUMBER) {
    ember_cell_set_count(content, self->order[row] + 1);
    content->tone = EMBER_TONE_DIM;
  } else if (column == EMBER_PARTS_COLUMN_NAME) {
    content->text = ember_part_info_get_title(info);
    content->detail = strstr(info->name, info->trigger) == NULL ? info->trigger : NULL;
    g_string_printf(content->scratch, "%s\n%s%s%s", content->text, info->trigger,
                    *info->trigger != '\0' ? "\n" : "", info->path);
    content->tooltip = content->scratch->str;
  } else {
    ember_cell_set_cost(content, get_document(self),
                        ember_document_get_snapshot(get_document(self))->event,
                        ember_part_get_cost(part), (gint64) self->whole);
  }
  if (!ember_part_get_active(part))
    content->tone = EMBER_TONE_DIM;
}

static void
on_check_toggled(GtkCheckButton *check, EmberPartsPane *self)
{
  g_autoptr(EmberPart) part = get_part(self, ember_table_get_cell_row(GTK_WIDGET(check)));

  if (part != NULL)
    ember_part_set_active(part, gtk_check_button_get_active(check));
}

static GtkWidget *
create_check(gpointer self)
{
  GtkWidget *check = gtk_check_button_new();

  /* The row takes the focus, and Space on it switches the part. */
  gtk_widget_set_focusable(check, FALSE);
  gtk_widget_set_halign(check, GTK_ALIGN_END);
  g_signal_connect(check, "toggled", G_CALLBACK(on_check_toggled), self);
  return check;
}

static void
bind_check(gpointer self, guint row, int column, GtkWidget *check)
{
  g_autoptr(EmberPart) part = get_part(self, row);

  if (part == NULL)
    return;
  gtk_check_button_set_active(GTK_CHECK_BUTTON(check), ember_part_get_active(part));
  gtk_accessible_update_property(GTK_ACCESSIBLE(check), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 ember_part_info_get_title(ember_part_get_info(part)), -1);
}

static void
arrange_rows(EmberPartsPane *self)
{
  const EmberQuery *query = ember_document_get_snapshot(get_document(self))->query;
  const EmberProfile *profile = query->profile;
  g_autofree gint64 *costs = g_new(gint64, profile->n_parts);
  g_autofree guint32 *old = self->order;
  guint32 *order = g_new(guint32, profile->n_parts);
  gboolean reversed;

  self->whole = 0;
  for (guint32 i = 0; i < profile->n_parts; i++) {
    costs[i] = ember_metric_evaluate(query->metric, profile->parts[i].totals, profile->n_events);
    if (!profile->parts[i].starts_inactive || query->active_parts[i])
      self->whole += (double) costs[i];
    order[i] = i;
  }
  self->whole = CLAMP(self->whole, -0x1p62, 0x1p62);
  if (ember_table_get_sort(self->table, &reversed) == EMBER_PARTS_COLUMN_COST)
    ember_sort_ids_by_key(order, profile->n_parts, costs);
  if (reversed)
    ember_reverse_ids(order, profile->n_parts);

  self->order = order;
  if (old != NULL && ember_table_get_length(self->table) == profile->n_parts &&
      memcmp(old, order, profile->n_parts * sizeof *order) == 0)
    ember_table_refresh(self->table);
  else
    ember_table_set_length(self->table, profile->n_parts);
}

static void
ember_parts_pane_refresh(EmberView *view, EmberChanges changes)
{
  EmberPartsPane *self = EMBER_PARTS_PANE(view);
  const guint32 n_parts = ember_document_get_profile(get_document(self))->n_parts;
  const guint32 n_active = ember_document_count_active_parts(get_document(self));
  /* Translators: how many of a profile's parts are active, such as "3 of 8". */
  g_autofree char *count = g_strdup_printf(_("%'u of %'u"), n_active, n_parts);

  if (changes & EMBER_CHANGED_SNAPSHOT)
    arrange_rows(self);
  else if (changes & (EMBER_CHANGED_QUERY | EMBER_CHANGED_DISPLAY))
    ember_table_refresh(self->table);
  gtk_label_set_text(self->count_label, count);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "parts.all", n_active < n_parts);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "parts.none", n_active > 0);
}

void
ember_parts_pane_set_least_rows(EmberPartsPane *self, guint n_rows)
{
  g_return_if_fail(EMBER_IS_PARTS_PANE(self));

  ember_table_set_least_rows(self->table, n_rows);
}

static void
change_parts(EmberPartsPane *self, Change selected, Change others)
{
  const EmberQuery *query = ember_document_get_query(get_document(self));
  g_autofree guint8 *active = NULL;

  if (query == NULL || query->profile->n_parts != ember_table_get_length(self->table))
    return;
  active = g_memdup2(query->active_parts, query->profile->n_parts);
  for (guint row = 0; row < query->profile->n_parts; row++) {
    const Change change = ember_table_is_selected(self->table, row) ? selected : others;
    guint8 *part = &active[self->order[row]];

    if (change != LEAVE)
      *part = change == INVERT ? !*part : change == TURN_ON;
  }
  ember_document_set_active_parts(get_document(self), active);
}

static void
run_command(GtkWidget *widget, const char *action, GVariant *parameter)
{
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
    if (g_str_equal(commands[i].action, action))
      change_parts(EMBER_PARTS_PANE(widget), commands[i].selected, commands[i].others);
}

/* All the selected rows follow the one that was activated. */
static void
on_row_activated(EmberPartsPane *self, guint row)
{
  g_autoptr(EmberPart) part = get_part(self, row);

  if (part != NULL && ember_table_is_selected(self->table, row))
    change_parts(self, ember_part_get_active(part) ? TURN_OFF : TURN_ON, LEAVE);
}

static void
on_row_menu(EmberPartsPane *self, guint row, double x, double y)
{
  ember_view_popup(EMBER_VIEW(self), GTK_WIDGET(self->table), x, y,
                   gtk_popover_menu_new_from_model(self->row_menu));
}

static void
on_sort_changed(EmberPartsPane *self)
{
  ember_view_invalidate(EMBER_VIEW(self), EMBER_CHANGED_SNAPSHOT);
}

static void
apply_range(EmberPartsPane *self)
{
  g_autoptr(EmberQuery) query = ember_query_copy(ember_document_get_query(get_document(self)));
  g_autoptr(GError) error = NULL;

  if (ember_query_parse_parts(query, gtk_editable_get_text(self->range_entry), &error)) {
    ember_document_set_active_parts(get_document(self), query->active_parts);
    gtk_popover_popdown(self->range_popover);
  }
  ember_show_entry_error(GTK_WIDGET(self->range_entry), self->range_error, error);
}

static void
ember_parts_pane_finalize(GObject *object)
{
  g_free(EMBER_PARTS_PANE(object)->order);
  G_OBJECT_CLASS(ember_parts_pane_parent_class)->finalize(object);
}

static void
ember_parts_pane_class_init(EmberPartsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_parts_pane_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_parts_pane_refresh;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;

  for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
    gtk_widget_class_install_action(widget_class, commands[i].action, NULL, run_command);

  g_type_ensure(EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-parts-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberPartsPane, table);
  gtk_widget_class_bind_template_child(widget_class, EmberPartsPane, count_label);
  gtk_widget_class_bind_template_child(widget_class, EmberPartsPane, range_popover);
  gtk_widget_class_bind_template_child(widget_class, EmberPartsPane, range_entry);
  gtk_widget_class_bind_template_child(widget_class, EmberPartsPane, range_error);
  gtk_widget_class_bind_template_child(widget_class, EmberPartsPane, row_menu);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_row_menu);
  gtk_widget_class_bind_template_callback(widget_class, on_sort_changed);
  gtk_widget_class_bind_template_callback(widget_class, apply_range);
}

static void
ember_parts_pane_init(EmberPartsPane *self)
{
  const EmberColumn columns[] = {
    { EMBER_PARTS_COLUMN_ACTIVE, "", .width = 1, .create = create_check, .bind = bind_check },
    /* Translators: the title of the column of the parts' numbers. */
    { EMBER_PARTS_COLUMN_NUMBER, _("#"), NULL, EMBER_CELL_NUMBER, 2, .sortable = TRUE,
      .fill = fill_cell },
    { EMBER_PARTS_COLUMN_NAME, _("Part"),
      _("A thread, process, dump or file of the profile. Only the checked ones count."),
      EMBER_CELL_TEXT, 12, .expand = TRUE, .fill = fill_cell },
    { EMBER_PARTS_COLUMN_COST, _("Cost"), _("The whole cost of the part, before any filter."),
      EMBER_CELL_NUMBER, 10, .sortable = TRUE, .fill = fill_cell },
  };

  gtk_widget_init_template(GTK_WIDGET(self));
  for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
    ember_table_add_column(self->table, &columns[i], self);
}
