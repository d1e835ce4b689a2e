#include "ember-change-summary.h"

#include "ember-cell-change.h"
#include "ember-run-names.h"
#include "ember-tooltip-text.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

#define MAX_CAUSES 3U

struct _EmberChangeSummary {
  EmberView parent_instance;

  GtkLabel *headline;
  GtkLabel *totals;
  GtkLabel *verdict;
  GtkLabel *remarks;
  GtkLabel *causes_label;
  GtkBox *causes_box;
  GtkLabel *reason;

  EmberVerdict *shown; /* whose causes the buttons stand for */
};

G_DEFINE_FINAL_TYPE(EmberChangeSummary, ember_change_summary, EMBER_TYPE_VIEW)

static void
set_tone(GtkLabel *label, EmberTone tone)
{
  const char *classes[] = { tone == EMBER_TONE_WORSE    ? "worse"
                            : tone == EMBER_TONE_BETTER ? "better"
                                                        : "dim-label",
                            "numeric", NULL };

  gtk_widget_set_css_classes(GTK_WIDGET(label), classes);
}

static void
set_or_hide(GtkLabel *label, const char *text)
{
  gtk_label_set_text(label, text != NULL ? text : "");
  gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

/* The total */

/* Where the runs' speeds hide the change, the verdict is about the one at equal speed. */
static void
show_headline(EmberChangeSummary *self, const EmberComparison *comparison, gboolean at_equal_speed)
{
  EmberChange total = comparison->unscaled_total;
  EmberCellContent content = { .text = "0%", .tone = EMBER_TONE_DIM };

  if (at_equal_speed) {
    total.base = total.steady.base;
    total.delta = total.steady.delta;
  }
  ember_cell_set_relative_change(&content, comparison, &total);
  set_or_hide(self->headline, comparison->units_agree && total.base != 0 ? content.text : NULL);
  set_tone(self->headline, content.tone);
}

static char *
describe_totals(const EmberComparison *comparison)
{
  const EmberChange *total = &comparison->unscaled_total;
  const double margin = ember_comparison_get_margin(comparison, total);
  char base[EMBER_COST_TEXT_SIZE];
  char candidate[EMBER_COST_TEXT_SIZE];
  char delta[EMBER_COST_TEXT_SIZE];
  char spread[EMBER_COST_TEXT_SIZE];

  if (!comparison->units_agree)
    return g_strdup(_("Shares are compared, as the runs have different units"));
  ember_comparison_text(base, comparison, total->base, EMBER_COST_SHORT);
  ember_comparison_text(candidate, comparison, total->candidate,
                        EMBER_COST_SHORT | EMBER_COST_NAMED);
  ember_comparison_text(delta, comparison, total->delta, EMBER_COST_SHORT | EMBER_COST_SIGNED);
  if (total->delta == 0)
    return g_strdup_printf(_("The total stayed at %s"), candidate);
  if (margin > 0)
    /* Translators: two totals, their difference, and half of its confidence interval. */
    return g_strdup_printf(_("Total %s → %s (%s ± %s)"), base, candidate, delta,
                           ember_comparison_text(spread, comparison, margin, EMBER_COST_SHORT));
  /* Translators: two totals and their difference. */
  return g_strdup_printf(_("Total %s → %s (%s)"), base, candidate, delta);
}

/* @first may be NULL. */
static void
show_remarks(EmberChangeSummary *self, const char *first, const EmberComparison *comparison)
{
  g_auto(GStrv) notes = ember_comparison_list_notes(comparison);
  g_autofree char *rest = g_strjoinv(" ", notes);
  g_autofree char *all = g_strstrip(g_strjoin(" ", first != NULL ? first : "", rest, NULL));

  set_or_hide(self->remarks, *all != '\0' ? all : NULL);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->remarks), all);
}

static void
show_total(EmberChangeSummary *self, const EmberVerdict *verdict)
{
  const EmberComparison *comparison = verdict->comparison;
  /* Two views of one profile are as many runs as there can be. */
  const gboolean is_pinned =
      ember_document_get_pinned_baseline(ember_view_get_document(EMBER_VIEW(self))) != NULL;
  const char *classes[] = { "verdict", ember_verdict_kind_to_string(verdict->kind), NULL };
  g_autofree char *steady = ember_describe_steady_change(comparison, &comparison->unscaled_total);
  g_autofree char *totals = describe_totals(comparison);
  g_autofree char *sentence = g_strdup_printf(_("%s, as recorded."), totals);
  g_autofree char *finding = ember_verdict_describe(verdict);
  g_autofree char *advice = is_pinned ? NULL : ember_verdict_advise(verdict);
  g_autofree char *runs = ember_comparison_describe_runs(comparison);
  g_autofree char *explanation =
      g_strdup_printf(_("%s\nThe figures are means of %s. “±” gives the 95%% confidence interval, "
                        "and changes within the noise are dimmed."),
                      finding, runs);

  show_headline(self, comparison, steady != NULL);
  /* The recorded totals may point the other way, so what explains the headline comes first. */
  gtk_label_set_text(self->totals, steady != NULL ? finding : totals);
  set_or_hide(self->verdict, comparison->units_agree
                                 ? ember_verdict_kind_get_title(verdict->kind, comparison->event)
                                 : NULL);
  gtk_widget_set_css_classes(GTK_WIDGET(self->verdict), classes);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->verdict), explanation);
  show_remarks(self, steady != NULL ? sentence : advice, comparison);
}

/* Its causes */

static void
show_cause(GtkWidget *widget, const char *action, GVariant *index)
{
  EmberChangeSummary *self = EMBER_CHANGE_SUMMARY(widget);
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(self));
  const EmberCause *cause =
      &g_array_index(self->shown->causes, EmberCause, g_variant_get_uint32(index));

  ember_selection_set_path(ember_document_get_selection(document), cause->path);
  gtk_widget_activate_action(widget, "win.page", "s",
                             g_str_equal(action, "summary.show-lines") ? "source" : "flame-graph");
}

static GtkWidget *
make_button(GtkWidget *child, const char *name, const char *action, guint index)
{
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", child, NULL);
  g_autofree char *tooltip = ember_tooltip_text(name);

  ember_widget_set_name(button, tooltip);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", index);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
  return button;
}

/* "dearer calls: in its calls of burn · main → checkout", without what is not known. */
static char *
explain_cause(const EmberComparison *comparison, const EmberCause *cause, const char *separator)
{
  g_autofree char *reason = ember_cause_describe_reason(comparison, cause);
  g_autofree char *path = ember_cause_describe_path(comparison, cause);

  return reason != NULL ? g_strjoin(separator, reason, path, NULL) : g_steal_pointer(&path);
}

static GtkWidget *
make_cause_buttons(EmberDocument *document, const EmberVerdict *verdict, guint index)
{
  const EmberComparison *comparison = verdict->comparison;
  const EmberCause *cause = &g_array_index(verdict->causes, EmberCause, index);
  g_autoptr(GString) scratch = g_string_new("");
  g_autofree char *name =
      ember_cut_text(ember_document_get_function_name(document, cause->function), 200);
  g_autofree char *explanation = explain_cause(comparison, cause, "\n");
  g_autofree char *tooltip = NULL;
  EmberCellContent content = { .scratch = scratch };
  GtkWidget *buttons = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *delta;

  ember_cell_set_change(&content, comparison, &cause->change);
  tooltip = g_strjoin("\n", name, explanation, content.tooltip, NULL);
  delta = gtk_label_new(content.text);
  set_tone(GTK_LABEL(delta), content.tone);
  gtk_box_append(GTK_BOX(box),
                 g_object_new(GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_END,
                              "max-width-chars", 32, "single-line-mode", TRUE, NULL));
  gtk_box_append(GTK_BOX(box), delta);

  gtk_widget_add_css_class(buttons, "linked");
  gtk_box_append(GTK_BOX(buttons), make_button(box, tooltip, "summary.show-frame", index));
  if ((comparison->profile->features & (EMBER_HAS_LINES | EMBER_HAS_ADDRESSES)) != 0)
    gtk_box_append(GTK_BOX(buttons),
                   make_button(gtk_label_new(_("Lines")), _("Show the Lines That Changed"),
                               "summary.show-lines", index));
  return buttons;
}

static void
remove_causes(EmberChangeSummary *self)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self->causes_box)));)
    gtk_box_remove(self->causes_box, child);
  set_or_hide(self->reason, NULL);
  g_clear_pointer(&self->shown, ember_verdict_free);
}

static const char *
introduce_causes(const EmberVerdict *verdict)
{
  if (verdict->causes->len == 0)
    return ember_verdict_explain_no_cause(verdict);
  /* Translators: these three are followed by the names of a few functions. */
  if (verdict->comparison->is_normalized)
    return _("At equal totals, most changed:");
  if (verdict->kind == EMBER_VERDICT_SLOWER || verdict->kind == EMBER_VERDICT_FASTER)
    return _("Caused by");
  return _("Most changed:");
}

static gpointer
judge(gpointer comparison, GCancellable *cancellable, GError **error)
{
  return ember_verdict_new(comparison, NULL, error);
}

static void
show_verdict(gpointer owner, gpointer result, const GError *error)
{
  EmberChangeSummary *self = owner;
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(self));
  g_autoptr(EmberVerdict) verdict = result;

  remove_causes(self);
  if (verdict == NULL || verdict->comparison->profile != ember_document_get_profile(document))
    return;
  show_total(self, verdict);
  gtk_label_set_text(self->causes_label, introduce_causes(verdict));
  for (guint index = 0; index < MIN(verdict->causes->len, MAX_CAUSES); index++)
    gtk_box_append(self->causes_box, make_cause_buttons(document, verdict, index));
  if (verdict->causes->len == 1) {
    g_autofree char *explanation =
        explain_cause(verdict->comparison, &g_array_index(verdict->causes, EmberCause, 0), " · ");

    set_or_hide(self->reason, explanation);
  }
  self->shown = g_steal_pointer(&verdict);
}

static void
show_empty_side(EmberChangeSummary *self, EmberDocument *document)
{
  set_or_hide(self->headline, NULL);
  set_or_hide(self->verdict, NULL);
  set_or_hide(self->remarks, NULL);
  gtk_label_set_text(self->totals, ember_get_compared_side(document, 0) == EMBER_SIDE_BASE
                                       ? _("There is no candidate, so the runs are added up")
                                       : _("There is no baseline, so the runs are added up"));
  gtk_label_set_text(self->causes_label, _("Move a run to the other side to compare them."));
}

/* That is how they start when a baseline is pinned. */
static gboolean
sides_are_the_same(const EmberComparison *comparison)
{
  const EmberQuery *base = comparison->sides[EMBER_SIDE_BASE].sum->query;
  const EmberQuery *candidate = comparison->sides[EMBER_SIDE_CANDIDATE].sum->query;

  return base->time_from == candidate->time_from && base->time_to == candidate->time_to &&
         memcmp(base->active_parts, candidate->active_parts, base->profile->n_parts) == 0;
}

static void
ask_for_candidate(EmberChangeSummary *self)
{
  remove_causes(self);
  set_or_hide(self->headline, NULL);
  set_or_hide(self->verdict, NULL);
  set_or_hide(self->remarks, NULL);
  gtk_label_set_text(self->totals, _("The baseline is pinned"));
  gtk_label_set_text(self->causes_label,
                     _("Choose other parts or another time range to compare with it."));
}

static void
ember_change_summary_refresh(EmberView *view, EmberChanges changes)
{
  static const EmberJobType job = { judge, show_verdict, (GDestroyNotify) ember_comparison_unref,
                                    (GDestroyNotify) ember_verdict_free };
  EmberChangeSummary *self = EMBER_CHANGE_SUMMARY(view);
  EmberDocument *document = ember_view_get_document(view);
  const EmberComparison *comparison = ember_document_get_comparison(document);

  if (!(changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_DISPLAY)))
    return;
  if (comparison == NULL || (changes & EMBER_CHANGED_PROFILE))
    remove_causes(self);
  if (comparison != NULL && ember_document_get_pinned_baseline(document) != NULL &&
      sides_are_the_same(comparison)) {
    ember_view_cancel(view);
    ask_for_candidate(self);
  } else if (comparison != NULL) {
    ember_view_run(view, &job, ember_comparison_ref(comparison));
  } else {
    ember_view_cancel(view);
    /* While busy, the first comparison may be on its way. */
    if (!ember_document_is_busy(document))
      show_empty_side(self, document);
  }
}

static void
ember_change_summary_finalize(GObject *object)
{
  g_clear_pointer(&EMBER_CHANGE_SUMMARY(object)->shown, ember_verdict_free);
  G_OBJECT_CLASS(ember_change_summary_parent_class)->finalize(object);
}

static void
ember_change_summary_class_init(EmberChangeSummaryClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_change_summary_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_change_summary_refresh;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;

  gtk_widget_class_install_action(widget_class, "summary.show-frame", "u", show_cause);
  gtk_widget_class_install_action(widget_class, "summary.show-lines", "u", show_cause);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-change-summary.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberChangeSummary, headline);
  gtk_widget_class_bind_template_child(widget_class, EmberChangeSummary, totals);
  gtk_widget_class_bind_template_child(widget_class, EmberChangeSummary, verdict);
  gtk_widget_class_bind_template_child(widget_class, EmberChangeSummary, causes_label);
  gtk_widget_class_bind_template_child(widget_class, EmberChangeSummary, causes_box);
  gtk_widget_class_bind_template_child(widget_class, EmberChangeSummary, remarks);
  gtk_widget_class_bind_template_child(widget_class, EmberChangeSummary, reason);
}

static void
ember_change_summary_init(EmberChangeSummary *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
