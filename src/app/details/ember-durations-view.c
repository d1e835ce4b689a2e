#include "ember-durations-view.h"

#include "ember-arguments.h"
#include "ember-histogram.h"
#include "ember-picker.h"
#include "ember-table.h"
#include "ember-titles.h"

#include <glib/gi18n.h>

/* The job's input, and with the last three its result. */
typedef struct {
  EmberSnapshot *snapshot;
  guint32 function;
  char *by; /* the argument that the user has chosen, or "" */
  EmberDurations *durations;
  GStrv arguments;
  GArray *groups; /* NULL unless the calls have that argument */
} Findings;

struct _EmberDurationsView {
  EmberView parent_instance;

  GtkLabel *figures;
  GtkMenuButton *by_button;
  GtkLabel *by_label;
  EmberHistogram *histogram;
  EmberTable *table;

  GSimpleAction *by_action;
  Findings *findings;
};

G_DEFINE_FINAL_TYPE(EmberDurationsView, ember_durations_view, EMBER_TYPE_VIEW)

static void
findings_free(gpointer data)
{
  Findings *self = data;

  ember_snapshot_unref(self->snapshot);
  g_free(self->by);
  g_clear_pointer(&self->durations, ember_durations_free);
  g_strfreev(self->arguments);
  g_clear_pointer(&self->groups, g_array_unref);
  g_free(self);
}

static Findings *
findings_new(const EmberSnapshot *snapshot, guint32 function, const char *by)
{
  Findings *self = g_new(Findings, 1);

  *self = (Findings){ ember_snapshot_ref(snapshot), function, g_strdup(by) };
  return self;
}

static gpointer
compute(gpointer input, GCancellable *cancellable, GError **error)
{
  const Findings *request = input;
  Findings *self = findings_new(request->snapshot, request->function, request->by);

  self->durations = ember_durations_new(self->snapshot, self->function, cancellable);
  self->arguments = ember_durations_list_arguments(self->durations);
  if (g_strv_contains((const char *const *) self->arguments, self->by))
    self->groups = ember_durations_group(self->durations, self->by);
  return self;
}

/* The table. */

static const EmberCallGroup *
get_group(const EmberDurationsView *self, guint row)
{
  const GArray *groups = self->findings->groups;

  return groups != NULL ? &g_array_index(groups, EmberCallGroup, row) : NULL;
}

/* A group's row stands for its slowest call. */
static guint32
get_call_index(const EmberDurationsView *self, guint row)
{
  return get_group(self, row) != NULL ? get_group(self, row)->slowest : row;
}

/* The first argument is the one that tells calls apart, such as a file. */
static void
fill_arguments(const char *details, EmberCellContent *content)
{
  EmberText rest = ember_text(details);
  EmberText name;
  EmberText value;

  if (!ember_arguments_take(&rest, &name, &value))
    return;
  content->text = g_string_append_len(content->scratch, value.data, (gssize) value.length)->str;
  content->tooltip = details;
}

static void
fill_group(const EmberCallGroup *group, int column, EmberCellContent *content, gint64 most)
{
  if (column == EMBER_DURATIONS_TOTAL) {
    content->text = ember_duration_text(content->buffer, group->total, EMBER_COST_EXACT);
    content->bar = most > 0 ? (double) group->total / (double) most : 0;
  } else if (column == EMBER_DURATIONS_CALLS) {
    ember_cell_set_count(content, group->n_calls);
  } else {
    content->text = group->value != NULL ? group->value : _("(none)");
    content->tone = group->value != NULL ? EMBER_TONE_NORMAL : EMBER_TONE_DIM;
  }
}

static void
fill(gpointer owner, guint row, int column, EmberCellContent *content)
{
  const EmberDurationsView *self = owner;
  const EmberDurations *durations = self->findings->durations;
  const EmberTimedCall *call = &durations->calls[get_call_index(self, row)];
  const EmberCallGroup *group = get_group(self, row);

  if (column == EMBER_DURATIONS_DURATION) {
    content->text = ember_duration_text(content->buffer, call->duration, EMBER_COST_EXACT);
    if (group == NULL && call->duration > 0)
      content->bar = (double) call->duration / (double) durations->calls[0].duration;
  } else if (column == EMBER_DURATIONS_PART) {
    content->text = ember_part_info_get_title(&durations->snapshot->profile->parts[call->part]);
  } else if (column == EMBER_DURATIONS_START) {
    content->text = ember_duration_text(content->buffer, ember_durations_get_start(durations, call),
                                        EMBER_COST_EXACT);
  } else if (group != NULL) {
    fill_group(group, column, content, get_group(self, 0)->total);
  } else if (column == EMBER_DURATIONS_ARGUMENTS) {
    fill_arguments(ember_durations_get_details(durations, call), content);
  }
}

static void
show_rows(EmberDurationsView *self)
{
  const Findings *findings = self->findings;
  const gboolean is_grouped = findings->groups != NULL;
  const gboolean has_arguments = findings->arguments[0] != NULL;
  /* Translators: %s is the name of an argument of a call, such as "file". */
  g_autofree char *by = g_strdup_printf(_("By %s"), findings->by);

  gtk_label_set_text(self->by_label, is_grouped ? by : _("Slowest Calls"));
  gtk_widget_set_visible(GTK_WIDGET(self->by_button), has_arguments);
  ember_table_set_column_visible(self->table, EMBER_DURATIONS_TOTAL, is_grouped);
  ember_table_set_column_visible(self->table, EMBER_DURATIONS_CALLS, is_grouped);
  ember_table_set_column_visible(self->table, EMBER_DURATIONS_ARGUMENTS, has_arguments);
  ember_table_set_column_visible(self->table, EMBER_DURATIONS_START, !is_grouped);
  ember_table_set_column_visible(
      self->table, EMBER_DURATIONS_PART,
      !is_grouped && (!has_arguments || ember_document_count_active_parts(
                                            ember_view_get_document(EMBER_VIEW(self))) > 1));
  ember_table_set_column_title(self->table, EMBER_DURATIONS_DURATION,
                               is_grouped ? _("Slowest") : _("Duration"));
  ember_table_set_column_title(self->table, EMBER_DURATIONS_ARGUMENTS,
                               is_grouped ? findings->by : _("Argument"));
  ember_table_set_length(self->table,
                         is_grouped ? findings->groups->len : findings->durations->n_calls);
  ember_table_scroll_to(self->table, 0);
}

/* The rest of the page. */

static void
show_figures(EmberDurationsView *self)
{
  const struct {
    guint percent;
    const char *name;
  } figures[] = {
    { 0, _("min") }, { 50, _("median") }, { 90, "p90" }, { 99, "p99" }, { 100, _("max") },
  };
  const EmberDurations *durations = self->findings->durations;
  g_autoptr(GString) markup = g_string_new(NULL);
  g_autofree char *note = NULL;
  char text[EMBER_COST_TEXT_SIZE];

  if (durations->n_aggregated > 0) {
    /* Translators: two numbers of calls. */
    g_string_printf(markup, _("<b>%'u</b> of %s calls"), durations->n_calls,
                    ember_cost_text(text, durations->n_calls + durations->n_aggregated, NULL, 0));
    note = g_strdup(_("The file has only the sum of the other calls."));
  } else {
    g_string_printf(markup, ngettext("<b>%'u</b> call", "<b>%'u</b> calls", durations->n_calls),
                    durations->n_calls);
  }
  for (guint i = 0; i < G_N_ELEMENTS(figures) && durations->n_calls > 1; i++) {
    ember_duration_text(text, ember_durations_get_percentile(durations, figures[i].percent),
                        EMBER_COST_SHORT);
    g_string_append_printf(
        markup, "\u2003<span allow_breaks=\"false\"><span alpha=\"65%%\">%s</span> %s</span>",
        figures[i].name, text);
  }
  gtk_label_set_markup(self->figures, markup->str);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->figures),
                              note != NULL ? note : gtk_label_get_text(self->figures));
}

static void
drop_findings(EmberDurationsView *self)
{
  ember_table_set_length(self->table, 0);
  ember_histogram_show(self->histogram, NULL);
  gtk_label_set_text(self->figures, "");
  g_clear_pointer(&self->findings, findings_free);
}

static void
on_computed(gpointer owner, gpointer result, const GError *error)
{
  EmberDurationsView *self = owner;
  const EmberDurations *durations = ((const Findings *) result)->durations;

  drop_findings(self);
  self->findings = result;
  if (durations->n_calls == 0) {
    ember_view_show_empty(
        owner, NULL, _("No Call Has a Duration"),
        durations->n_aggregated > 0
            ? _("The file has only the sum of this function’s calls.")
            : _("No span of this function starts in the active parts and the time range."),
        NULL);
    return;
  }
  ember_view_show_content(owner);
  show_figures(self);
  ember_histogram_show(self->histogram, durations);
  show_rows(self);
}

static void
ember_durations_view_refresh(EmberView *view, EmberChanges changes)
{
  static const EmberJobType job = { compute, on_computed, findings_free, findings_free };
  EmberDurationsView *self = EMBER_DURATIONS_VIEW(view);
  EmberDocument *document = ember_view_get_document(view);
  const EmberSnapshot *snapshot = ember_document_get_snapshot(document);
  const guint32 function = ember_selection_get_function(ember_document_get_selection(document));
  g_autoptr(GVariant) state = g_action_get_state(G_ACTION(self->by_action));
  const char *by = g_variant_get_string(state, NULL);
  const Findings *shown = self->findings;

  if (function == EMBER_NONE) {
    ember_view_cancel(view);
    drop_findings(self);
    ember_view_show_empty(view, NULL, _("No Function Selected"), NULL, NULL);
  } else if (shown != NULL && shown->snapshot == snapshot && shown->function == function &&
             g_str_equal(shown->by, by)) {
    /* Choosing a call changes the selection, and its row must stay. */
    ember_view_cancel(view);
  } else if (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_SELECTION)) {
    if (changes & EMBER_CHANGED_PROFILE)
      drop_findings(self);
    ember_view_run(view, &job, findings_new(snapshot, function, by));
  }
}

/* What the user does. */

static void
on_row_chosen(EmberDurationsView *self, guint row)
{
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(self));
  const EmberDurations *durations = self->findings->durations;
  const EmberTimedCall *call = &durations->calls[get_call_index(self, row)];

  ember_histogram_mark(self->histogram, get_call_index(self, row));
  if (durations->snapshot->profile != ember_document_get_profile(document))
    return;
  ember_selection_reveal(ember_document_get_selection(document), durations->function,
                         (EmberSpanPlace){ call->part, call->row });
  gtk_widget_activate_action(GTK_WIDGET(self), "win.page", "s", "timeline");
}

static void
on_row_menu(EmberDurationsView *self, guint row, double x, double y)
{
  ember_view_popup_function_menu(EMBER_VIEW(self), GTK_WIDGET(self->table), x, y,
                                 self->findings->function, NULL, NULL);
}

static void
on_bar_chosen(EmberDurationsView *self, guint call)
{
  if (self->findings->groups != NULL)
    return;
  ember_histogram_mark(self->histogram, call);
  ember_table_select(self->table, call);
  ember_table_move_focus_to(self->table, call);
}

static void
on_by_changed(EmberView *view)
{
  ember_view_invalidate(view, EMBER_CHANGED_SELECTION);
}

static void
offer_arguments(GtkMenuButton *button, gpointer data)
{
  const Findings *findings = EMBER_DURATIONS_VIEW(data)->findings;
  g_autoptr(GMenu) menu = g_menu_new();
  GMenu *section;

  g_menu_append(menu, _("_Slowest Calls"), "durations.by::");
  section = ember_menu_append_section(menu, _("Sum Up By"));
  for (guint i = 0; findings != NULL && findings->arguments[i] != NULL; i++) {
    g_autofree char *label = ember_menu_label(findings->arguments[i]);

    ember_menu_append(section, label, "durations.by", g_variant_new_string(findings->arguments[i]));
  }
  ember_menu_button_set_choices(button, G_MENU_MODEL(menu));
}

static void
ember_durations_view_finalize(GObject *object)
{
  EmberDurationsView *self = EMBER_DURATIONS_VIEW(object);

  g_clear_pointer(&self->findings, findings_free);
  g_object_unref(self->by_action);
  G_OBJECT_CLASS(ember_durations_view_parent_class)->finalize(object);
}

static void
ember_durations_view_class_init(EmberDurationsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_durations_view_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_durations_view_refresh;
  EMBER_VIEW_CLASS(klass)->is_minor = TRUE;

  g_type_ensure(EMBER_TYPE_HISTOGRAM);
  g_type_ensure(EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-durations-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberDurationsView, figures);
  gtk_widget_class_bind_template_child(widget_class, EmberDurationsView, by_button);
  gtk_widget_class_bind_template_child(widget_class, EmberDurationsView, by_label);
  gtk_widget_class_bind_template_child(widget_class, EmberDurationsView, histogram);
  gtk_widget_class_bind_template_child(widget_class, EmberDurationsView, table);
  gtk_widget_class_bind_template_callback(widget_class, on_bar_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_row_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_row_menu);
}

static void
ember_durations_view_init(EmberDurationsView *self)
{
  const EmberColumn columns[] = {
    { EMBER_DURATIONS_TOTAL, _("Total"), _("The time in all these calls and in what they called"),
      EMBER_CELL_NUMBER, 7, .fill = fill },
    { EMBER_DURATIONS_CALLS, _("Calls"), NULL, EMBER_CELL_NUMBER, 4, .fill = fill },
    { EMBER_DURATIONS_DURATION, _("Duration"), _("Click a row to see its call on the timeline"),
      EMBER_CELL_NUMBER, 7, .fill = fill },
    { EMBER_DURATIONS_ARGUMENTS, _("Argument"), NULL, EMBER_CELL_PATH, 16, .expand = TRUE,
      .fill = fill },
    { EMBER_DURATIONS_PART, _("Part"), NULL, EMBER_CELL_TEXT, 12, .expand = TRUE, .fill = fill },
    { EMBER_DURATIONS_START, _("Start"), _("The time since the start of the profile"),
      EMBER_CELL_NUMBER, 7, .fill = fill, .gives_way = TRUE },
  };
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();

  gtk_widget_init_template(GTK_WIDGET(self));
  for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
    ember_table_add_column(self->table, &columns[i], self);
  gtk_menu_button_set_create_popup_func(self->by_button, offer_arguments, self, NULL);

  self->by_action =
      g_simple_action_new_stateful("by", G_VARIANT_TYPE_STRING, g_variant_new_string(""));
  g_signal_connect_swapped(self->by_action, "notify::state", G_CALLBACK(on_by_changed), self);
  g_action_map_add_action(G_ACTION_MAP(actions), G_ACTION(self->by_action));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "durations", G_ACTION_GROUP(actions));
}
