#include "ember-activity-strip.h"

#include "ember-activity-chart.h"
#include "ember-whole-time.h"

#define POLL_MILLISECONDS 15
#define PATIENCE_MICROSECONDS 1000000

struct _EmberActivityStrip {
  EmberView parent_instance;

  EmberActivityChart *chart;
  EmberQuery *asked; /* what the activity that is on show, or on its way, answers */
  guint timer;       /* while its job waits for those of the views */
  gint64 waits_since;
};

G_DEFINE_FINAL_TYPE(EmberActivityStrip, ember_activity_strip, EMBER_TYPE_VIEW)

static gpointer
make_activity(gpointer snapshot, GCancellable *cancellable, GError **error)
{
  return ember_activity_new(snapshot, cancellable, error);
}

static void
on_made(gpointer owner, gpointer activity, const GError *error)
{
  ember_activity_chart_set_activity(EMBER_ACTIVITY_STRIP(owner)->chart, activity);
}

/* The views come first. The strip has its room already, so nothing moves when it is filled. */
static gboolean
start_when_calm(gpointer data)
{
  static const EmberJobType job = { make_activity, on_made, (GDestroyNotify) ember_snapshot_unref,
                                    (GDestroyNotify) ember_activity_free };
  EmberActivityStrip *self = data;
  const EmberSnapshot *snapshot = ember_document_get_snapshot(ember_view_get_document(data));

  if (ember_job_any_running() && g_get_monotonic_time() - self->waits_since < PATIENCE_MICROSECONDS)
    return G_SOURCE_CONTINUE;
  self->timer = 0;
  if (snapshot != NULL)
    ember_view_run(data, &job, ember_snapshot_ref(snapshot));
  return G_SOURCE_REMOVE;
}

static void
ember_activity_strip_refresh(EmberView *view, EmberChanges changes)
{
  EmberActivityStrip *self = EMBER_ACTIVITY_STRIP(view);
  EmberDocument *document = ember_view_get_document(view);
  const EmberQuery *query = ember_document_get_snapshot(document)->query;
  const guint n_lanes = ember_activity_guess_lanes(query);

  gtk_widget_set_visible(GTK_WIDGET(self->chart), n_lanes > 0);
  ember_activity_chart_follow(self->chart, document, n_lanes);
  if (!(changes & EMBER_CHANGED_PROFILE) && self->asked != NULL &&
      ember_queries_agree_but_for_range(self->asked, query))
    return;

  ember_view_cancel(view);
  g_clear_handle_id(&self->timer, g_source_remove);
  g_clear_pointer(&self->asked, ember_query_free);
  if (n_lanes == 0)
    return;
  self->asked = ember_query_copy(query);
  self->waits_since = g_get_monotonic_time();
  self->timer = g_timeout_add_full(G_PRIORITY_LOW, POLL_MILLISECONDS, start_when_calm, self, NULL);
}

static void
ember_activity_strip_dispose(GObject *object)
{
  EmberActivityStrip *self = EMBER_ACTIVITY_STRIP(object);

  g_clear_handle_id(&self->timer, g_source_remove);
  g_clear_pointer(&self->asked, ember_query_free);
  G_OBJECT_CLASS(ember_activity_strip_parent_class)->dispose(object);
}

static void
ember_activity_strip_class_init(EmberActivityStripClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_activity_strip_dispose;
  EMBER_VIEW_CLASS(klass)->refresh = ember_activity_strip_refresh;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;
}

static void
ember_activity_strip_init(EmberActivityStrip *self)
{
  self->chart = g_object_new(EMBER_TYPE_ACTIVITY_CHART, "visible", FALSE, NULL);
  ember_view_set_content(EMBER_VIEW(self), GTK_WIDGET(self->chart));
}
