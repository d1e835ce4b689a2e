#include "ember-detail-view.h"

#include <glib/gi18n.h>

typedef struct {
  EmberFindings *detail;
} EmberDetailViewPrivate;

typedef struct {
  EmberSnapshotSet *snapshots;
  guint32 function;
  void (*compute)(EmberFindings *detail, GCancellable *cancellable);
} Request;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(EmberDetailView, ember_detail_view, EMBER_TYPE_VIEW)

static void
request_free(gpointer data)
{
  Request *request = data;

  ember_snapshot_set_unref(request->snapshots);
  g_free(request);
}

static void
detail_free(gpointer data)
{
  EmberFindings *detail = data;

  ember_snapshot_unref(detail->snapshot);
  g_clear_pointer(&detail->second, ember_snapshot_unref);
  for (guint i = 0; i < G_N_ELEMENTS(detail->lists); i++)
    g_clear_pointer(&detail->lists[i], g_array_unref);
  g_free(detail);
}

static gpointer
compute(gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  EmberFindings *detail = g_new0(EmberFindings, 1);

  detail->snapshot = ember_snapshot_ref(request->snapshots->snapshot);
  if (request->snapshots->second != NULL)
    detail->second = ember_snapshot_ref(request->snapshots->second);
  detail->function = request->function;
  request->compute(detail, cancellable);
  return detail;
}

/* Takes @detail. */
static void
set_detail(EmberDetailView *self, EmberFindings *detail)
{
  EmberDetailViewPrivate *priv = ember_detail_view_get_instance_private(self);

  if (detail != NULL)
    ember_view_show_content(EMBER_VIEW(self));
  EMBER_DETAIL_VIEW_GET_CLASS(self)->show(self, detail);
  g_clear_pointer(&priv->detail, detail_free);
  priv->detail = detail;
}

static void
on_computed(gpointer owner, gpointer result, const GError *error)
{
  set_detail(owner, result);
}

static void
ember_detail_view_refresh(EmberView *view, EmberChanges changes)
{
  static const EmberJobType job = { compute, on_computed, request_free, detail_free };
  EmberDetailView *self = EMBER_DETAIL_VIEW(view);
  const EmberDetailViewPrivate *priv = ember_detail_view_get_instance_private(self);
  EmberDocument *document = ember_view_get_document(view);
  const guint32 function = ember_selection_get_function(ember_document_get_selection(document));

  if ((changes & EMBER_CHANGED_PROFILE) || function == EMBER_NONE)
    set_detail(self, NULL);

  if (function == EMBER_NONE) {
    ember_view_cancel(view);
    ember_view_show_empty(view, NULL, _("No Function Selected"), NULL, NULL);
  } else if (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_SELECTION)) {
    const Request request = { ember_snapshot_set_ref(ember_document_get_snapshots(document)),
                              function, EMBER_DETAIL_VIEW_GET_CLASS(self)->compute };

    ember_view_run(view, &job, g_memdup2(&request, sizeof request));
  } else if ((changes & EMBER_CHANGED_DISPLAY) && priv->detail != NULL) {
    EMBER_DETAIL_VIEW_GET_CLASS(self)->show(self, priv->detail);
  }
}

static void
ember_detail_view_finalize(GObject *object)
{
  EmberDetailViewPrivate *priv = ember_detail_view_get_instance_private(EMBER_DETAIL_VIEW(object));

  g_clear_pointer(&priv->detail, detail_free);
  G_OBJECT_CLASS(ember_detail_view_parent_class)->finalize(object);
}

static void
ember_detail_view_class_init(EmberDetailViewClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_detail_view_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_detail_view_refresh;
  EMBER_VIEW_CLASS(klass)->is_minor = TRUE;
}

static void
ember_detail_view_init(EmberDetailView *self)
{
}
