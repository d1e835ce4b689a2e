#include "ember-timeline-jobs.h"

#include <glib/gi18n.h>

typedef struct {
  EmberSnapshot *snapshot;
  EmberMyCode my_code;
} Request;

gpointer
ember_timeline_request_new(EmberDocument *document)
{
  Request *request = g_new0(Request, 1);

  request->snapshot = ember_snapshot_ref(ember_document_get_snapshot(document));
  ember_my_code_assign(&request->my_code, &ember_document_get_analysis(document)->my_code);
  return request;
}

void
ember_timeline_request_free(gpointer data)
{
  Request *request = data;

  ember_snapshot_unref(request->snapshot);
  ember_my_code_clear(&request->my_code);
  g_free(request);
}

gpointer
ember_timeline_request_run(gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  g_autofree guint8 *libraries = NULL;

  if (!ember_my_code_find_libraries(&request->my_code, request->snapshot->profile, &libraries,
                                    cancellable, error)) {
    g_prefix_error(error, "%s\n",
                   _("Correct the patterns of “My Code Only” in the Flame Graph, or turn it off."));
    return NULL;
  }
  return ember_timeline_new(request->snapshot, libraries, cancellable, error);
}

typedef struct {
  EmberTimeline *timeline;
  guint32 function;
  EmberSliceSearch kind;
  gboolean has_start;
  EmberSlice start;
} Search;

gpointer
ember_slice_request_new(const EmberTimeline *timeline, guint32 function, EmberSliceSearch kind,
                        const EmberSlice *start)
{
  Search *search = g_new(Search, 1);

  *search = (Search){
    .timeline = ember_timeline_ref(timeline),
    .function = function,
    .kind = kind,
    .has_start = start != NULL,
    .start = start != NULL ? *start : (EmberSlice){ 0 },
  };
  return search;
}

void
ember_slice_request_free(gpointer data)
{
  ember_timeline_unref(((Search *) data)->timeline);
  g_free(data);
}

gpointer
ember_slice_request_run(gpointer data, GCancellable *cancellable, GError **error)
{
  const Search *search = data;
  EmberSlice found;

  if (!ember_slice_find(search->timeline, search->function, search->kind,
                        search->has_start ? &search->start : NULL, &found))
    return NULL;
  return g_memdup2(&found, sizeof found);
}
