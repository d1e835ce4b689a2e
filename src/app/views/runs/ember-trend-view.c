#include "ember-trend-view.h"

#include "ember-cell-change.h"
#include "ember-run-names.h"
#include "ember-table.h"
#include "ember-trend-marks.h"
#include "ember-trend-rows.h"

#include <glib/gi18n.h>

/* GTK keeps some 200 rows of cells, so each column costs. The sparkline shows every run. */
#define MAX_RUN_COLUMNS 24U
#define MAX_TITLE_LENGTH 12

struct _EmberTrendView {
  EmberView parent_instance;

  GtkToggleButton *self_button;
  GtkLabel *note;
  EmberTable *table;

  EmberTrendRows *rows; /* NULL while there are none */
  GStrv names;          /* of the runs */
  GStrv titles;         /* the same, shortened */
};

G_DEFINE_FINAL_TYPE(EmberTrendView, ember_trend_view, EMBER_TYPE_VIEW)

static EmberDocument *
get_document(EmberTrendView *self)
{
  return ember_view_get_document(EMBER_VIEW(self));
}

static gboolean
has_row(const EmberTrendView *self, guint row)
{
  return self->rows != NULL && row < self->rows->length;
}

/* Whether the ids in the rows mean anything to the document. */
static gboolean
is_current(EmberTrendView *self)
{
  return self->rows != NULL &&
         self->rows->comparison->profile == ember_document_get_profile(get_document(self));
}

/* The cells */

/* A move among the runs of one side looks like noise to the test of the two sides. */
static gboolean
is_noise(const EmberTrendView *self, guint row)
{
  g_autofree double *costs = ember_trend_rows_get_costs(self->rows, row);

  return ember_trend_rows_get_change(self->rows, row).significance == EMBER_SIGNIFICANCE_NOISE &&
         !ember_trend_find_shift(costs, self->rows->runs->len).stands_out;
}

static void
fill_function(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberTrendView *self = owner;
  const EmberComparison *comparison = self->rows->comparison;
  const guint32 function = self->rows->functions[row];

  if (get_document(self) == NULL)
    return;
  ember_cell_set_function(content, get_document(self), comparison->sides[EMBER_SIDE_CANDIDATE].sum,
                          function);
  ember_cell_set_status(content, ember_comparison_get_change(comparison, function).status);
}

static EmberTone
get_shift_tone(const EmberTrendView *self, guint row, EmberShift shift)
{
  if (is_noise(self, row))
    return EMBER_TONE_DIM;
  return shift.size > 0 ? EMBER_TONE_WORSE : EMBER_TONE_BETTER;
}

static void
fill_shift(gpointer owner, guint row, int column, EmberCellContent *content)
{
  const EmberTrendView *self = owner;
  g_autofree double *costs = ember_trend_rows_get_costs(self->rows, row);
  const EmberShift shift = ember_trend_find_shift(costs, self->rows->runs->len);

  if (shift.size == 0)
    return;
  ember_comparison_text(content->buffer, self->rows->comparison, shift.size,
                        EMBER_COST_SHORT | EMBER_COST_SIGNED);
  /* Translators: a change of cost, and the name of a run: "+3.80 M in nightly-7". */
  g_string_printf(content->scratch, _("%s in %s"), content->buffer, self->titles[shift.run]);
  content->text = content->scratch->str;
  content->tone = get_shift_tone(self, row, shift);
}

static void
fill_change(gpointer owner, guint row, int column, EmberCellContent *content)
{
  const EmberTrendView *self = owner;
  const EmberChange change = ember_trend_rows_get_change(self->rows, row);

  ember_cell_set_change(content, self->rows->comparison, &change);
}

static void
fill_interval(gpointer owner, guint row, int column, EmberCellContent *content)
{
  const EmberTrendView *self = owner;
  const EmberChange change = ember_trend_rows_get_change(self->rows, row);
  const double margin = ember_comparison_get_margin(self->rows->comparison, &change);

  if (!self->rows->comparison->knows_noise)
    return;
  g_string_printf(
      content->scratch, "± %s",
      ember_comparison_text(content->buffer, self->rows->comparison, margin, EMBER_COST_SHORT));
  content->text = content->scratch->str;
}

static void
fill_run(gpointer owner, guint row, int column, EmberCellContent *content)
{
  const EmberTrendView *self = owner;
  const guint run = (guint) (column - EMBER_TREND_FIRST_RUN);
  g_autofree double *costs = ember_trend_rows_get_costs(self->rows, row);
  const EmberShift shift = ember_trend_find_shift(costs, self->rows->runs->len);

  content->text =
      ember_comparison_text(content->buffer, self->rows->comparison, costs[run], EMBER_COST_SHORT);
  if (shift.size != 0 && shift.run == run && !is_noise(self, row))
    content->tone = get_shift_tone(self, row, shift);
  else if (costs[run] == 0)
    content->tone = EMBER_TONE_DIM;
}

static void
draw_sparkline(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer owner)
{
  const EmberTrendView *self = owner;
  const guint row = ember_table_get_cell_row(GTK_WIDGET(area));
  g_autofree double *costs = NULL;

  if (!has_row(self, row))
    return;
  costs = ember_trend_rows_get_costs(self->rows, row);
  ember_paint_sparkline(GTK_WIDGET(area), cr, self->rows->runs, costs, is_noise(self, row));
}

static void
draw_interval(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer owner)
{
  const EmberTrendView *self = owner;
  const guint row = ember_table_get_cell_row(GTK_WIDGET(area));
  EmberChange change;

  if (!has_row(self, row))
    return;
  change = ember_trend_rows_get_change(self->rows, row);
  ember_paint_interval(GTK_WIDGET(area), cr, &change,
                       ember_comparison_get_margin(self->rows->comparison, &change));
}

/* Screen readers skip the picture, as the cells beside it say the same in numbers. */
static GtkWidget *
create_picture(gpointer owner, GtkDrawingAreaDrawFunc draw)
{
  GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role",
                                 GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, owner, NULL);
  return area;
}

static GtkWidget *
create_sparkline(gpointer owner)
{
  return create_picture(owner, draw_sparkline);
}

static GtkWidget *
create_interval(gpointer owner)
{
  return create_picture(owner, draw_interval);
}

static void
bind_picture(gpointer owner, guint row, int column, GtkWidget *cell)
{
  gtk_widget_queue_draw(cell);
}

/* The columns */

/* The length of @name without a file extension that another of @names has too. */
static gsize
measure_stem(const char *name, GStrv names)
{
  const char *extension = strrchr(name, '.');

  if (extension == NULL || extension == name || !g_ascii_isalpha(extension[1]))
    return strlen(name);
  for (GStrv other = names; *other != NULL; other++) {
    if (*other != name && g_str_has_suffix(*other, extension))
      return (gsize) (extension - name);
  }
  return strlen(name);
}

/* Runs are mostly named after files, and differ towards the ends of their stems. */
static GStrv
shorten_names(GStrv names)
{
  g_autoptr(GStrvBuilder) titles = g_strv_builder_new();

  for (GStrv name = names; *name != NULL; name++) {
    g_autofree char *stem = g_strndup(*name, measure_stem(*name, names));
    const glong excess = g_utf8_strlen(stem, -1) - MAX_TITLE_LENGTH;
    g_autofree char *title =
        excess > 0 ? g_strconcat("…", g_utf8_offset_to_pointer(stem, excess + 1), NULL)
                   : g_strdup(stem);

    g_strv_builder_add(titles, title);
  }
  return g_strv_builder_end(titles);
}

static void
add_columns(EmberTrendView *self)
{
  const guint n_runs = g_strv_length(self->names);
  const EmberColumn columns[] = {
    { EMBER_TREND_FUNCTION, _("Function"), .width = 18, .expand = TRUE, .sortable = TRUE,
      .fill = fill_function },
    { EMBER_TREND_SPARKLINE, _("Trend"),
      _("The cost from run to run. The baseline’s dots are hollow."), .width = 12,
      .create = create_sparkline, .bind = bind_picture },
    /* Translators: the column that says by how much a cost changed, and in which run. */
    { EMBER_TREND_SHIFT, _("Moved"),
      _("The run that best divides the costs into a before and an after, and how far their means "
        "are apart."),
      .kind = EMBER_CELL_NUMBER, .width = 12, .sortable = TRUE, .fill = fill_shift },
    { EMBER_TREND_CHANGE, _("Change"), _("The candidate’s mean less the baseline’s."),
      .kind = EMBER_CELL_NUMBER, .width = 8, .sortable = TRUE, .fill = fill_change },
    { EMBER_TREND_INTERVAL, _("Noise"),
      /* xgettext:no-c-format */
      _("The 95% confidence interval of the change. The line stands for no change."), .width = 8,
      .fill = fill_interval, .create = create_interval, .bind = bind_picture },
  };

  for (gsize at = 0; at < G_N_ELEMENTS(columns); at++)
    ember_table_add_column(self->table, &columns[at], self);
  for (guint run = n_runs - MIN(n_runs, MAX_RUN_COLUMNS); run < n_runs; run++) {
    const EmberColumn column = {
      EMBER_TREND_FIRST_RUN + (int) run,
      self->titles[run],
      self->names[run],
      EMBER_CELL_NUMBER,
      .width = 6,
      .sortable = TRUE,
      .fill = fill_run,
    };

    ember_table_add_column(self->table, &column, self);
  }
}

static void
clear_rows(EmberTrendView *self)
{
  ember_table_set_length(self->table, 0);
  g_clear_pointer(&self->rows, ember_trend_rows_unref);
}

/* Makes the columns anew, and empties the table, if the runs are not the same as before. */
static void
match_columns(EmberTrendView *self, guint n_runs)
{
  g_auto(GStrv) names = g_new0(char *, n_runs + 1);

  for (guint run = 0; run < n_runs; run++)
    names[run] = ember_name_compared_run(get_document(self), run);
  if (self->names != NULL &&
      g_strv_equal((const char *const *) names, (const char *const *) self->names))
    return;

  clear_rows(self);
  ember_table_remove_columns(self->table);
  g_strfreev(self->names);
  g_strfreev(self->titles);
  self->names = g_steal_pointer(&names);
  self->titles = shorten_names(self->names);
  add_columns(self);
  ember_table_set_sort(self->table, EMBER_TREND_SHIFT, FALSE);
}

/* The rows */

static guint
show_selection(EmberTrendView *self)
{
  const guint32 function =
      ember_selection_get_function(ember_document_get_selection(get_document(self)));
  guint found = EMBER_NO_ROW;

  for (guint row = 0; is_current(self) && found == EMBER_NO_ROW && has_row(self, row); row++) {
    if (self->rows->functions[row] == function)
      found = row;
  }
  ember_table_select(self->table, found);
  return found;
}

static void
show_note(EmberTrendView *self)
{
  g_autofree char *note = NULL;

  if (self->rows->runs->len > MAX_RUN_COLUMNS)
    note = g_strdup_printf(ngettext("Only the last %u run has a column.",
                                    "Only the last %u runs have a column.", MAX_RUN_COLUMNS),
                           MAX_RUN_COLUMNS);
  else if (self->rows->comparison->is_normalized)
    note = g_strdup(_("The runs are scaled to equal totals."));
  gtk_label_set_text(self->note, note != NULL ? note : "");
}

static gpointer
arrange_rows(gpointer rows, GCancellable *cancellable, GError **error)
{
  ember_trend_rows_arrange(rows);
  return ember_trend_rows_ref(rows);
}

static void
show_rows(gpointer owner, gpointer rows, const GError *error)
{
  EmberTrendView *self = owner;
  EmberTrendRows *old = self->rows;

  /* The table must never be longer than the rows that its cells are filled from. */
  if (old != NULL && old->length > ((EmberTrendRows *) rows)->length)
    ember_table_set_length(self->table, ((EmberTrendRows *) rows)->length);
  self->rows = rows;
  ember_table_set_column_visible(self->table, EMBER_TREND_CHANGE,
                                 self->rows->comparison->knows_noise);
  ember_table_set_column_visible(self->table, EMBER_TREND_INTERVAL,
                                 self->rows->comparison->knows_noise);
  ember_table_set_length(self->table, self->rows->length);
  g_clear_pointer(&old, ember_trend_rows_unref);
  if (self->rows->length == 0 && self->rows->matches != NULL)
    ember_view_show_empty(owner, "edit-find-symbolic", _("No Function Matches"),
                          _("Names, files and objects are searched."), NULL);
  else
    ember_view_show_content(owner);
  show_note(self);
  show_selection(self);
}

static void
rearrange(EmberTrendView *self)
{
  static const EmberJobType job = { arrange_rows, show_rows,
                                    (GDestroyNotify) ember_trend_rows_unref,
                                    (GDestroyNotify) ember_trend_rows_unref };
  EmberDocument *document = get_document(self);
  GArray *runs = ember_list_compared_runs(document);
  GBytes *matches = ember_search_get_matches(ember_document_get_search(document));
  EmberTrendRows *rows;

  if (runs == NULL) {
    ember_view_cancel(EMBER_VIEW(self));
    clear_rows(self);
    ember_view_show_empty(EMBER_VIEW(self), "view-dual-symbolic", _("Nothing to Compare"),
                          _("Add runs with Compare, and put at least one on each side."), NULL);
    return;
  }
  match_columns(self, runs->len);

  rows = ember_trend_rows_new();
  rows->comparison = ember_comparison_ref(ember_document_get_comparison(document));
  rows->runs = runs;
  rows->matches = matches != NULL ? g_bytes_ref(matches) : NULL;
  rows->measure = gtk_toggle_button_get_active(self->self_button) ? EMBER_MEASURE_SELF
                                                                  : EMBER_MEASURE_INCLUSIVE;
  rows->sort_column = ember_table_get_sort(self->table, &rows->reversed);
  if (rows->sort_column < 0)
    rows->sort_column = EMBER_TREND_SHIFT;
  ember_view_run(EMBER_VIEW(self), &job, rows);
}

static void
ember_trend_view_refresh(EmberView *view, EmberChanges changes)
{
  EmberTrendView *self = EMBER_TREND_VIEW(view);

  if (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_SEARCH | EMBER_CHANGED_DISPLAY))
    rearrange(self);
  else if (changes & EMBER_CHANGED_SELECTION)
    ember_table_scroll_to(self->table, show_selection(self));
}

static void
on_order_changed(EmberTrendView *self)
{
  ember_table_scroll_to(self->table, 0);
  ember_view_invalidate(EMBER_VIEW(self), EMBER_CHANGED_DISPLAY);
}

static void
on_row_selected(EmberTrendView *self, guint row)
{
  if (is_current(self))
    ember_selection_set_function(ember_document_get_selection(get_document(self)),
                                 self->rows->functions[row]);
}

static void
on_row_menu(EmberTrendView *self, guint row, double x, double y)
{
  if (is_current(self))
    ember_view_popup_function_menu(EMBER_VIEW(self), GTK_WIDGET(self->table), x, y,
                                   self->rows->functions[row], NULL, NULL);
}

static void
ember_trend_view_finalize(GObject *object)
{
  EmberTrendView *self = EMBER_TREND_VIEW(object);

  g_clear_pointer(&self->rows, ember_trend_rows_unref);
  g_strfreev(self->names);
  g_strfreev(self->titles);
  G_OBJECT_CLASS(ember_trend_view_parent_class)->finalize(object);
}

static void
ember_trend_view_class_init(EmberTrendViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_trend_view_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_trend_view_refresh;

  g_type_ensure(EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-trend-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberTrendView, self_button);
  gtk_widget_class_bind_template_child(widget_class, EmberTrendView, note);
  gtk_widget_class_bind_template_child(widget_class, EmberTrendView, table);
  gtk_widget_class_bind_template_callback(widget_class, on_order_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_row_menu);
}

static void
ember_trend_view_init(EmberTrendView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
