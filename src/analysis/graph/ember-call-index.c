#include "ember-call-index.h"

void
ember_call_index_init(EmberCallIndex *self, const EmberProfile *profile, const guint32 *edges,
                      guint32 n_edges)
{
  /* The counts go in first[f + 2]. Summing makes first[f + 1] the start of f, and filling then
   * advances it to the start of f + 1, as the header promises. */
  guint32 *first = g_new0(guint32, profile->n_functions + 2);

  for (guint32 i = 0; i < n_edges; i++)
    first[profile->edges[edges != NULL ? edges[i] : i].caller + 2]++;
  for (guint32 function = 0; function < profile->n_functions; function++)
    first[function + 2] += first[function + 1];

  *self = (EmberCallIndex){ first, g_new(guint32, n_edges + 1) };
  for (guint32 i = 0; i < n_edges; i++) {
    const guint32 edge = edges != NULL ? edges[i] : i;

    self->edges[first[profile->edges[edge].caller + 1]++] = edge;
  }
}

void
ember_call_index_clear(EmberCallIndex *self)
{
  g_clear_pointer(&self->first, g_free);
  g_clear_pointer(&self->edges, g_free);
}

static gpointer
build_index(const EmberProfile *profile)
{
  EmberCallIndex *index = g_new(EmberCallIndex, 1);

  ember_call_index_init(index, profile, NULL, profile->n_edges);
  return index;
}

static void
free_index(gpointer index)
{
  ember_call_index_clear(index);
  g_free(index);
}

const EmberCallIndex *
ember_profile_get_call_index(const EmberProfile *profile)
{
  return ember_profile_get_index(profile, "calls", build_index, free_index);
}
