#include "ember-narrowing.h"

struct _EmberNarrowing {
  GPtrArray *filters;
  gint64 start_time; /* of the profile that the range was chosen in */
  gint64 from;
  gint64 to;
};

EmberNarrowing *
ember_narrowing_new(const EmberQuery *query)
{
  EmberNarrowing *self = g_new(EmberNarrowing, 1);

  self->filters = g_ptr_array_new_with_free_func((GDestroyNotify) ember_filter_unref);
  for (guint i = 0; i < query->filters->len; i++)
    g_ptr_array_add(self->filters, ember_filter_ref(query->filters->pdata[i]));
  self->start_time = query->profile->start_time;
  self->from = query->time_from;
  self->to = query->time_to;
  return self;
}

void
ember_narrowing_free(EmberNarrowing *self)
{
  g_ptr_array_unref(self->filters);
  g_free(self);
}

/* @time, moved from one profile's clock to another's; @unbounded if it cannot be. */
static gint64
move_time(gint64 time, gint64 old_start, gint64 new_start, gint64 unbounded)
{
  if (time == unbounded || old_start == EMBER_NO_TIME || new_start == EMBER_NO_TIME ||
      __builtin_sub_overflow(time, old_start, &time) ||
      __builtin_add_overflow(time, new_start, &time))
    return unbounded;
  return time;
}

void
ember_narrowing_apply(const EmberNarrowing *self, EmberQuery *query)
{
  const gint64 start_time = query->profile->start_time;

  g_ptr_array_set_size(query->filters, 0);
  for (guint i = 0; i < self->filters->len; i++)
    ember_query_add_filter(query, self->filters->pdata[i]);
  query->time_from = move_time(self->from, self->start_time, start_time, G_MININT64);
  query->time_to = move_time(self->to, self->start_time, start_time, G_MAXINT64);
}

gboolean
ember_narrowing_equal(const EmberNarrowing *a, const EmberNarrowing *b)
{
  if (a->from != b->from || a->to != b->to || a->filters->len != b->filters->len)
    return FALSE;
  for (guint i = 0; i < a->filters->len; i++)
    if (a->filters->pdata[i] != b->filters->pdata[i])
      return FALSE;
  return TRUE;
}
