#include "ember-runs-pane.h"

#include "ember-run-form.h"
#include "ember-run-names.h"
#include "ember-table.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

/* The table asks for room for this many runs, at about this many pixels a row. */
#define MOST_ROWS_WANTED 6U
#define ROW_HEIGHT 23

struct _EmberRunsPane {
  EmberView parent_instance;

  GtkWidget *add_button;
  EmberTable *table;
  GMenuModel *row_menu;

  EmberComparison *comparison; /* both NULL while a side is empty */
  GArray *runs;
  double largest_total;
};

G_DEFINE_FINAL_TYPE(EmberRunsPane, ember_runs_pane, EMBER_TYPE_VIEW)

static EmberDocument *
get_document(EmberRunsPane *self)
{
  return ember_view_get_document(EMBER_VIEW(self));
}

/* A row may be filled after the document has lost its run, and before the pane has heard. */
static gboolean
has_run(EmberRunsPane *self, guint row)
{
  return get_document(self) != NULL && row < ember_count_compared_runs(get_document(self));
}

static gboolean
is_pinned(EmberRunsPane *self)
{
  return ember_document_get_pinned_baseline(get_document(self)) != NULL;
}

/* What the user can do to a run */

static void
move_run(EmberRunsPane *self, guint row)
{
  EmberDocument *document = get_document(self);

  if (!has_run(self, row))
    return;
  if (is_pinned(self) || ember_document_count_runs(document) == 2)
    ember_document_swap_sides(document);
  else
    ember_document_set_run_side(document, row,
                                ember_get_compared_side(document, row) == EMBER_SIDE_BASE
                                    ? EMBER_SIDE_CANDIDATE
                                    : EMBER_SIDE_BASE);
}

static void
remove_run(EmberRunsPane *self, guint row)
{
  if (has_run(self, row) && !is_pinned(self))
    ember_document_remove_run(get_document(self), row);
}

static void
edit_run(EmberRunsPane *self, guint row)
{
  GtkWidget *table = GTK_WIDGET(self->table);

  if (has_run(self, row))
    ember_view_popup(EMBER_VIEW(self), table, gtk_widget_get_width(table) / 4.0, 0,
                     ember_run_form_new(get_document(self), row));
}

static void
act_on_selected(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberRunsPane *self = EMBER_RUNS_PANE(widget);
  const guint row = ember_table_get_selected(self->table);

  if (g_str_equal(action, "runs.move"))
    move_run(self, row);
  else if (g_str_equal(action, "runs.remove"))
    remove_run(self, row);
  else
    edit_run(self, row);
}

static void
on_row_menu(EmberRunsPane *self, guint row, double x, double y)
{
  ember_table_select(self->table, row);
  ember_view_popup(EMBER_VIEW(self), GTK_WIDGET(self->table), x, y,
                   gtk_popover_menu_new_from_model(self->row_menu));
}

/* The cells */

static void
on_side_clicked(GtkWidget *button, EmberRunsPane *self)
{
  move_run(self, ember_table_get_cell_row(button));
}

static GtkWidget *
create_side_button(gpointer owner)
{
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, "tooltip-text",
                                   _("Move to the Other Side"), NULL);

  gtk_widget_add_css_class(button, "side");
  g_signal_connect(button, "clicked", G_CALLBACK(on_side_clicked), owner);
  return button;
}

static void
bind_side_button(gpointer owner, guint row, int column, GtkWidget *button)
{
  EmberSideId side;

  if (!has_run(owner, row))
    return;
  side = ember_get_compared_side(get_document(owner), row);
  gtk_button_set_label(GTK_BUTTON(button), ember_name_side(side));
  if (side == EMBER_SIDE_CANDIDATE)
    gtk_widget_add_css_class(button, "candidate");
  else
    gtk_widget_remove_css_class(button, "candidate");
}

static void
on_row_button_clicked(GtkWidget *button, EmberRunsPane *self)
{
  if (is_pinned(self))
    edit_run(self, ember_table_get_cell_row(button));
  else
    remove_run(self, ember_table_get_cell_row(button));
}

static GtkWidget *
create_row_button(gpointer owner)
{
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, "halign",
                                   GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);

  gtk_widget_add_css_class(button, "row-button");
  g_signal_connect(button, "clicked", G_CALLBACK(on_row_button_clicked), owner);
  return button;
}

static void
bind_row_button(gpointer owner, guint row, int column, GtkWidget *button)
{
  if (!has_run(owner, row))
    return;
  gtk_button_set_icon_name(GTK_BUTTON(button),
                           is_pinned(owner) ? "document-edit-symbolic" : "window-close-symbolic");
  ember_widget_set_name(button, is_pinned(owner) ? _("Choose Parts and Time") : _("Remove Run"));
}

static void
fill_side(gpointer owner, guint row, int column, EmberCellContent *content)
{
  if (has_run(owner, row))
    content->text = ember_name_side(ember_get_compared_side(get_document(owner), row));
}

static void
fill_name(gpointer owner, guint row, int column, EmberCellContent *content)
{
  g_autofree char *name = NULL;

  if (!has_run(owner, row))
    return;
  name = ember_name_compared_run(get_document(owner), row);
  content->text = g_string_assign(content->scratch, name)->str;
}

/* As it was recorded, even while the comparison scales it. */
static void
fill_total(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberRunsPane *self = owner;
  const EmberRunInfo *run;

  if (self->runs == NULL || row >= self->runs->len)
    return;
  run = g_array_index(self->runs, EmberTrendRun, row).info;
  content->text =
      ember_cost_text(content->buffer, run->total, &run->metric->event, EMBER_COST_SHORT);
  if (self->largest_total > 0)
    content->bar = (double) MAX(run->total, 0) / self->largest_total;
}

/* Bars only make sense among totals in the very same unit. */
static double
find_largest_total(const GArray *runs, const EmberEvent *event)
{
  double largest = 0;

  for (guint at = 0; at < runs->len; at++) {
    const EmberRunInfo *run = g_array_index(runs, EmberTrendRun, at).info;

    if (!g_str_equal(run->metric->event.name, event->name))
      return 0;
    largest = MAX(largest, (double) run->total);
  }
  return largest;
}

static void
forget_snapshots(EmberRunsPane *self)
{
  g_clear_pointer(&self->runs, g_array_unref);
  g_clear_pointer(&self->comparison, ember_comparison_unref);
}

static void
ember_runs_pane_refresh(EmberView *view, EmberChanges changes)
{
  EmberRunsPane *self = EMBER_RUNS_PANE(view);
  EmberDocument *document = get_document(self);
  const guint n_runs = ember_count_compared_runs(document);

  if (changes & EMBER_CHANGED_SNAPSHOT) {
    forget_snapshots(self);
    self->runs = ember_list_compared_runs(document);
    if (self->runs != NULL) {
      self->comparison = ember_comparison_ref(ember_document_get_comparison(document));
      self->largest_total = find_largest_total(self->runs, self->comparison->event);
    }
  }
  gtk_widget_set_size_request(GTK_WIDGET(self->table), -1,
                              (int) (MIN(n_runs, MOST_ROWS_WANTED) + 2) * ROW_HEIGHT);
  ember_table_set_column_visible(self->table, EMBER_RUNS_TOTAL, self->runs != NULL);
  gtk_widget_set_visible(self->add_button, !is_pinned(self));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "runs.remove", !is_pinned(self));
  if (ember_table_get_length(self->table) != n_runs)
    ember_table_set_length(self->table, n_runs);
  else if (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_QUERY))
    ember_table_refresh(self->table);
}

static void
ember_runs_pane_finalize(GObject *object)
{
  forget_snapshots(EMBER_RUNS_PANE(object));
  G_OBJECT_CLASS(ember_runs_pane_parent_class)->finalize(object);
}

static void
ember_runs_pane_class_init(EmberRunsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_runs_pane_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_runs_pane_refresh;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;

  gtk_widget_class_install_action(widget_class, "runs.edit", NULL, act_on_selected);
  gtk_widget_class_install_action(widget_class, "runs.move", NULL, act_on_selected);
  gtk_widget_class_install_action(widget_class, "runs.remove", NULL, act_on_selected);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_F2, 0, "runs.edit", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Delete, 0, "runs.remove", NULL);

  g_type_ensure(EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-runs-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberRunsPane, add_button);
  gtk_widget_class_bind_template_child(widget_class, EmberRunsPane, table);
  gtk_widget_class_bind_template_child(widget_class, EmberRunsPane, row_menu);
  gtk_widget_class_bind_template_callback(widget_class, edit_run);
  gtk_widget_class_bind_template_callback(widget_class, on_row_menu);
}

static void
ember_runs_pane_init(EmberRunsPane *self)
{
  const EmberColumn columns[] = {
    /* Translators: the column that says whether a run is a baseline or a candidate. */
    { EMBER_RUNS_SIDE, _("Side"), .width = 9, .fill = fill_side, .create = create_side_button,
      .bind = bind_side_button },
    { EMBER_RUNS_NAME, _("Run"), .width = 6, .expand = TRUE, .fill = fill_name },
    { EMBER_RUNS_TOTAL, _("Total"), .kind = EMBER_CELL_NUMBER, .width = 8, .fill = fill_total },
    { EMBER_RUNS_BUTTON, "", .width = 2, .create = create_row_button, .bind = bind_row_button },
  };

  gtk_widget_init_template(GTK_WIDGET(self));
  for (gsize at = 0; at < G_N_ELEMENTS(columns); at++)
    ember_table_add_column(self->table, &columns[at], self);
}
