#include "ember-change-summary.h"

#include "ember-cell-change.h"
#include "ember-run-names.h"
#include "ember-tooltip-text.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

#define MAX_CAUSES 3

typedef struct {
  guint length;
  guint32 functions[MAX_CAUSES];
} Causes;

struct _EmberChangeSummary {
  EmberView parent_instance;

  GtkLabel *headline;
  GtkLabel *totals;
  GtkLabel *verdict;
  GtkLabel *causes_label;
  GtkBox *causes_box;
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

static void
show_headline(EmberChangeSummary *self, const EmberChange *total)
{
  EmberCellContent content = { .tone = EMBER_TONE_DIM };

  ember_cell_set_relative_change(&content, total);
  set_or_hide(self->headline, total->delta == 0 ? "±0" : content.text);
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

  ember_mean_text(base, total->base, comparison->event, EMBER_COST_SHORT);
  ember_mean_text(candidate, total->candidate, comparison->event,
                  EMBER_COST_SHORT | EMBER_COST_NAMED);
  ember_mean_text(delta, total->delta, comparison->event, EMBER_COST_SHORT | EMBER_COST_SIGNED);
  if (total->delta == 0)
    return g_strdup_printf(_("The total stayed at %s"), candidate);
  if (margin > 0)
    /* Translators: two totals, their difference, and half of its confidence interval. */
    return g_strdup_printf(_("Total %s → %s (%s ± %s)"), base, candidate, delta,
                           ember_mean_text(spread, margin, comparison->event, EMBER_COST_SHORT));
  /* Translators: two totals and their difference. */
  return g_strdup_printf(_("Total %s → %s (%s)"), base, candidate, delta);
}

static char *
explain_verdict(const EmberComparison *comparison)
{
  const guint n_base = comparison->sides[EMBER_SIDE_BASE].n_runs;
  const guint n_candidates = comparison->sides[EMBER_SIDE_CANDIDATE].n_runs;

  if (!comparison->knows_noise)
    return g_strdup_printf(_("It takes %d runs on each side to tell a change from noise. The "
                             "baseline has %u and the candidate %u."),
                           EMBER_RUNS_FOR_SIGNIFICANCE, n_base, n_candidates);
  return g_strdup_printf(
      _("By Welch’s test on %u runs against %u. Figures are means, the margin "
        "is a 95%% confidence interval, and changes within the noise are dimmed."),
      n_base, n_candidates);
}

static void
show_verdict(EmberChangeSummary *self, const EmberComparison *comparison)
{
  const EmberSignificance significance = comparison->unscaled_total.significance;
  g_autofree char *explanation = explain_verdict(comparison);
  const gboolean is_pinned =
      ember_document_get_pinned_baseline(ember_view_get_document(EMBER_VIEW(self))) != NULL;
  const char *classes[] = { "verdict", NULL, NULL };

  if (!comparison->knows_noise) {
    /* Two views of one profile are as many runs as there can be. */
    set_or_hide(self->verdict, is_pinned ? NULL : _("more runs would tell"));
    classes[1] = "unsure";
  } else if (!comparison->units_agree || comparison->unscaled_total.delta == 0) {
    set_or_hide(self->verdict, NULL);
  } else if (significance == EMBER_SIGNIFICANCE_REAL) {
    set_or_hide(self->verdict, _("significant"));
    classes[1] = "real";
  } else {
    set_or_hide(self->verdict, _("within the noise"));
  }
  gtk_widget_set_css_classes(GTK_WIDGET(self->verdict), classes);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->verdict), explanation);
}

static void
show_total(EmberChangeSummary *self, const EmberComparison *comparison)
{
  g_autofree char *totals =
      comparison->units_agree
          ? describe_totals(comparison)
          : g_strdup(_("Shares are compared, as the runs have different units"));

  if (comparison->units_agree)
    show_headline(self, &comparison->unscaled_total);
  else
    set_or_hide(self->headline, NULL);
  gtk_label_set_text(self->totals, totals);
  show_verdict(self, comparison);
}

/* Its causes */

static void
select_cause(GtkWidget *widget, const char *action, GVariant *function)
{
  ember_selection_set_function(
      ember_document_get_selection(ember_view_get_document(EMBER_VIEW(widget))),
      g_variant_get_uint32(function));
}

static GtkWidget *
make_cause_button(EmberDocument *document, const EmberComparison *comparison, guint32 function)
{
  const EmberFunctionChange change = ember_comparison_get_change(comparison, function);
  g_autoptr(GString) scratch = g_string_new("");
  g_autofree char *name = ember_cut_text(ember_document_get_function_name(document, function), 200);
  g_autofree char *whole = NULL;
  g_autofree char *tooltip = NULL;
  EmberCellContent content = { .scratch = scratch };
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *delta;
  GtkWidget *button;

  ember_cell_set_change(&content, comparison, &change.self);
  whole = g_strjoin("\n", name, content.tooltip, NULL);
  tooltip = ember_tooltip_text(whole);
  delta = gtk_label_new(content.text);
  set_tone(GTK_LABEL(delta), content.tone);
  gtk_box_append(GTK_BOX(box),
                 g_object_new(GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_END,
                              "max-width-chars", 32, "single-line-mode", TRUE, NULL));
  gtk_box_append(GTK_BOX(box), delta);

  button = g_object_new(GTK_TYPE_BUTTON, "child", box, NULL);
  ember_widget_set_name(button, tooltip);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", function);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "summary.select");
  return button;
}

static void
remove_causes(EmberChangeSummary *self)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self->causes_box)));)
    gtk_box_remove(self->causes_box, child);
}

static const char *
introduce_causes(const EmberComparison *comparison, guint n_causes)
{
  if (n_causes == 0 && comparison->knows_noise)
    return _("No function’s self cost changed by more than the noise.");
  if (n_causes == 0)
    return _("No function’s self cost changed.");
  /* Translators: these three are followed by the names of a few functions. */
  if (comparison->is_normalized)
    return _("At equal totals, most changed:");
  if (comparison->total.delta == 0 || comparison->total.significance == EMBER_SIGNIFICANCE_NOISE)
    return _("Most changed:");
  return _("Mostly in");
}

static gpointer
find_causes(gpointer comparison, GCancellable *cancellable, GError **error)
{
  Causes *causes = g_new(Causes, 1);

  causes->length = ember_comparison_find_causes(comparison, causes->functions, MAX_CAUSES);
  return causes;
}

static void
show_causes(gpointer owner, gpointer result, const GError *error)
{
  EmberChangeSummary *self = owner;
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(self));
  const EmberComparison *comparison = ember_document_get_comparison(document);
  g_autofree Causes *causes = result;

  remove_causes(self);
  if (comparison == NULL)
    return;
  gtk_label_set_text(self->causes_label, introduce_causes(comparison, causes->length));
  for (guint at = 0; at < causes->length; at++)
    gtk_box_append(self->causes_box,
                   make_cause_button(document, comparison, causes->functions[at]));
}

static void
show_empty_side(EmberChangeSummary *self, EmberDocument *document)
{
  set_or_hide(self->headline, NULL);
  set_or_hide(self->verdict, NULL);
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
  gtk_label_set_text(self->totals, _("The baseline is pinned"));
  gtk_label_set_text(self->causes_label,
                     _("Choose other parts or another time range to compare with it."));
}

static void
ember_change_summary_refresh(EmberView *view, EmberChanges changes)
{
  static const EmberJobType job = { find_causes, show_causes,
                                    (GDestroyNotify) ember_comparison_unref, g_free };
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
    show_total(self, comparison);
    ember_view_run(view, &job, ember_comparison_ref(comparison));
  } else {
    ember_view_cancel(view);
    /* While busy, the first comparison may be on its way. */
    if (!ember_document_is_busy(document))
      show_empty_side(self, document);
  }
}

static void
ember_change_summary_class_init(EmberChangeSummaryClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  EMBER_VIEW_CLASS(klass)->refresh = ember_change_summary_refresh;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;

  gtk_widget_class_install_action(widget_class, "summary.select", "u", select_cause);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-change-summary.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberChangeSummary, headline);
  gtk_widget_class_bind_template_child(widget_class, EmberChangeSummary, totals);
  gtk_widget_class_bind_template_child(widget_class, EmberChangeSummary, verdict);
  gtk_widget_class_bind_template_child(widget_class, EmberChangeSummary, causes_label);
  gtk_widget_class_bind_template_child(widget_class, EmberChangeSummary, causes_box);
}

static void
ember_change_summary_init(EmberChangeSummary *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
