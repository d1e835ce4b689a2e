#include "ember-filter-bar.h"

#include "ember-overflow-row.h"
#include "ember-timeline-layout.h"
#include "ember-tooltip-text.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

/* The target of the time range's chip; the others have the index of their filter. */
#define TIME_RANGE (-1)
#define MAX_CHIP_CHARACTERS 26

struct _EmberFilterBar {
  EmberView parent_instance;

  GtkRevealer *revealer;
  EmberOverflowRow *chips;
  GtkLabel *left_label;
  GtkButton *note_button;

  GMenu *menu; /* an item for each chip */
};

static const struct {
  const char *word;
  const char *explanation;
} kinds[] = {
  [EMBER_FILTER_FOCUS] = { NC_("filter", "Focus"),
                           N_("Only the stacks through this are kept, starting from it.") },
  [EMBER_FILTER_HIDE] = { NC_("filter", "Hide"), N_("Its frames are removed; their callers take "
                                                    "their cost and callees.") },
  [EMBER_FILTER_FOLD] = { NC_("filter", "Fold"),
                          N_("Its frames and all below them count as their callers’ own cost.") },
  [EMBER_FILTER_DROP] = { NC_("filter", "Drop"), N_("The stacks through this are left out.") },
  [EMBER_FILTER_COLLAPSE_RECURSION] = { NC_("filter", "Collapse recursion"),
                                        N_("A function that is already on the stack returns to "
                                           "that frame.") },
  [EMBER_FILTER_PRUNE] = { NC_("filter", "Prune"),
                           N_("Subtrees below this share count as their parents’ own cost.") },
};

G_DEFINE_FINAL_TYPE(EmberFilterBar, ember_filter_bar, EMBER_TYPE_VIEW)

static void
add_chip(EmberFilterBar *self, int target, const char *word, const char *argument,
         const char *explanation)
{
  GtkWidget *chip = gtk_button_new();
  GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 5));
  g_autofree char *whole = g_strconcat(argument, *argument != '\0' ? "\n" : "", explanation, NULL);
  /* Translators: the accessible name of a chip, such as "Remove filter: Focus main". */
  g_autofree char *name = g_strdup_printf(_("Remove filter: %s %s"), word, argument);
  g_autofree char *item = ember_menu_label(name);

  gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", word, "css-classes",
                                   (const char *const[]){ "kind", NULL }, NULL));
  if (*argument != '\0')
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", argument, "single-line-mode", TRUE,
                                     "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars",
                                     MAX_CHIP_CHARACTERS, NULL));
  gtk_box_append(box, gtk_image_new_from_icon_name("window-close-symbolic"));

  gtk_button_set_child(GTK_BUTTON(chip), GTK_WIDGET(box));
  gtk_widget_add_css_class(chip, "chip");
  gtk_widget_set_valign(chip, GTK_ALIGN_CENTER);
  ember_widget_set_name(chip, name);
  ember_set_tooltip(chip, whole);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(chip), "i", target);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(chip), "filters.remove");
  ember_overflow_row_append(self->chips, chip);
  /* The last chip is the one that the user has just made. */
  ember_overflow_row_keep(self->chips, chip);
  ember_menu_append(self->menu, item, "filters.remove", g_variant_new_int32(target));
}

static void
add_time_chip(EmberFilterBar *self, const EmberQuery *query)
{
  const gint64 start = query->profile->start_time;
  const gint64 from = CLAMP(query->time_from, start, query->profile->end_time);
  const gint64 to = CLAMP(query->time_to, start, query->profile->end_time);
  const gint64 step = MAX(1, (to - from) / 100);
  char from_text[EMBER_COST_TEXT_SIZE];
  char to_text[EMBER_COST_TEXT_SIZE];
  g_autofree char *range = g_strdup_printf(
      "%s – %s", ember_timeline_time_text(from_text, from - start, to - start, step),
      ember_timeline_time_text(to_text, to - start, to - start, step));

  if (query->time_from == query->time_to && query->metric->event.kind != EMBER_EVENT_SUM)
    add_chip(self, TIME_RANGE, C_("filter", "Moment"),
             ember_duration_text(to_text, to - start, EMBER_COST_SHORT),
             _("Only the memory that was held at this moment counts."));
  else
    add_chip(self, TIME_RANGE, C_("filter", "Time"), range,
             _("Only what happened in this range counts."));
}

static void
list_chips(EmberFilterBar *self, const EmberQuery *query)
{
  const gboolean had_focus = gtk_widget_get_focus_child(GTK_WIDGET(self->chips)) != NULL;
  const guint n_chips = query->filters->len + (ember_query_has_time_range(query) ? 1 : 0);
  g_autofree char *count = g_strdup_printf(ngettext("%'u Filter", "%'u Filters", n_chips), n_chips);

  ember_overflow_row_set_menu_label(self->chips, count);
  ember_overflow_row_remove_all(self->chips);
  g_clear_object(&self->menu);
  self->menu = g_menu_new();
  if (ember_query_has_time_range(query))
    add_time_chip(self, query);
  for (guint i = 0; i < query->filters->len; i++) {
    const EmberFilter *filter = query->filters->pdata[i];
    const EmberFilterKind kind = ember_filter_get_kind(filter);

    add_chip(self, (int) i, g_dpgettext2(NULL, "filter", kinds[kind].word),
             ember_filter_get_label(filter), _(kinds[kind].explanation));
  }
  if (had_focus)
    gtk_widget_child_focus(GTK_WIDGET(self->chips), GTK_DIR_TAB_FORWARD);
}

static void
show_what_is_left(EmberFilterBar *self, const EmberSnapshot *snapshot)
{
  char share[EMBER_COST_TEXT_SIZE];
  g_autofree char *text = NULL;

  ember_percent_text(share, snapshot->total, snapshot->unfiltered_total, EMBER_COST_SHORT);
  if (*share != '\0')
    /* Translators: how much of the cost the filters leave, such as "39.4% left". */
    text = g_strdup_printf(snapshot->costs_are_estimated ? _("%s left, estimated") : _("%s left"),
                           share);
  gtk_label_set_text(self->left_label, text != NULL ? text : "");
  gtk_widget_set_tooltip_text(
      GTK_WIDGET(self->left_label),
      snapshot->costs_are_estimated
          ? _("This profile records calls but no whole stacks, so filters work on stacks that are "
              "estimated from the costs of those calls.")
          : _("The share of the active parts’ cost that the filters leave."));
}

static void
offer_note(EmberFilterBar *self, EmberDocument *document)
{
  const EmberTimeRange range = ember_document_get_analysis(document)->scope.range;
  const char *note = ember_notebook_get_range_text(ember_document_get_notebook(document), range);

  gtk_widget_set_visible(GTK_WIDGET(self->note_button),
                         !ember_time_range_equal(range, EMBER_WHOLE_TIME));
  gtk_button_set_label(self->note_button, note != NULL ? _("Edit Note") : _("Add Note"));
  ember_set_tooltip(GTK_WIDGET(self->note_button),
                    note != NULL ? note : _("Write a note on this time range"));
}

static void
ember_filter_bar_refresh(EmberView *view, EmberChanges changes)
{
  EmberFilterBar *self = EMBER_FILTER_BAR(view);
  EmberDocument *document = ember_view_get_document(view);
  const EmberQuery *query = ember_document_get_query(document);

  if (changes & EMBER_CHANGED_QUERY)
    list_chips(self, query);
  show_what_is_left(self, ember_document_get_snapshot(document));
  offer_note(self, document);
  gtk_revealer_set_reveal_child(self->revealer, ember_document_is_filtered(document));
}

static void
offer_menu(GtkMenuButton *button, gpointer data)
{
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(EMBER_FILTER_BAR(data)->menu));
}

static void
remove_chip(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(widget));
  const int target = g_variant_get_int32(parameter);

  if (target == TIME_RANGE)
    ember_document_set_time_range(document, G_MININT64, G_MAXINT64);
  else
    ember_document_remove_filter(document, target);
}

static void
ember_filter_bar_finalize(GObject *object)
{
  g_clear_object(&EMBER_FILTER_BAR(object)->menu);
  G_OBJECT_CLASS(ember_filter_bar_parent_class)->finalize(object);
}

static void
ember_filter_bar_class_init(EmberFilterBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_filter_bar_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_filter_bar_refresh;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;

  g_type_ensure(EMBER_TYPE_OVERFLOW_ROW);
  gtk_widget_class_install_action(widget_class, "filters.remove", "i", remove_chip);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-filter-bar.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberFilterBar, revealer);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterBar, chips);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterBar, left_label);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterBar, note_button);
}

static void
ember_filter_bar_init(EmberFilterBar *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  ember_overflow_row_set_menu(self->chips, _("All Filters"), offer_menu, self);
}
