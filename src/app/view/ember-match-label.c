#include "ember-match-label.h"

#include "ember-job.h"
#include "ember-ranking.h"

#include <glib/gi18n.h>

struct _EmberMatchLabel {
  AdwBin parent_instance;

  GCancellable *measuring;
};

G_DEFINE_FINAL_TYPE(EmberMatchLabel, ember_match_label, ADW_TYPE_BIN)

typedef struct {
  EmberSnapshot *snapshot;
  GBytes *matches;
} Search;

static void
free_search(gpointer data)
{
  Search *search = data;

  ember_snapshot_unref(search->snapshot);
  g_bytes_unref(search->matches);
  g_free(search);
}

static gpointer
measure_search(gpointer input, GCancellable *cancellable, GError **error)
{
  const Search *search = input;
  const gint64 cost =
      ember_snapshot_measure_matches(search->snapshot, g_bytes_get_data(search->matches, NULL));
  char share[EMBER_COST_TEXT_SIZE];

  if (cost == 0)
    return g_strdup(_("No match"));
  ember_percent_text(share, (double) cost, (double) search->snapshot->total, EMBER_COST_SHORT);
  /* Translators: %s is a percentage. */
  return g_strdup_printf(_("Matched: %s"), share);
}

static void
on_search_measured(gpointer owner, gpointer result, const GError *error)
{
  g_autofree char *text = result;

  gtk_label_set_text(GTK_LABEL(adw_bin_get_child(owner)), text);
  gtk_widget_set_visible(owner, TRUE);
}

void
ember_match_label_update(EmberMatchLabel *self, EmberDocument *document)
{
  g_return_if_fail(EMBER_IS_MATCH_LABEL(self));

  static const EmberJobType job = { measure_search, on_search_measured, free_search, g_free };
  GBytes *matches = ember_search_get_matches(ember_document_get_search(document));
  Search *search;

  if (matches == NULL) {
    ember_job_cancel(&self->measuring);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
    return;
  }
  search = g_new(Search, 1);
  *search =
      (Search){ ember_snapshot_ref(ember_document_get_snapshot(document)), g_bytes_ref(matches) };
  ember_job_start(&self->measuring, &job, self, search);
}

static void
ember_match_label_dispose(GObject *object)
{
  ember_job_cancel(&EMBER_MATCH_LABEL(object)->measuring);
  G_OBJECT_CLASS(ember_match_label_parent_class)->dispose(object);
}

static void
ember_match_label_class_init(EmberMatchLabelClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_match_label_dispose;
}

static void
ember_match_label_init(EmberMatchLabel *self)
{
  adw_bin_set_child(ADW_BIN(self), gtk_label_new(NULL));
  gtk_widget_add_css_class(GTK_WIDGET(self), "numeric");
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self), _("The share of the total that is in or below the "
                                                  "functions that the search matches"));
}
