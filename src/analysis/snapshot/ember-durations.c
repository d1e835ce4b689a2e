#include "ember-durations.h"

#include "ember-arguments.h"

/* The calls of a function nearly always have the same arguments. */
#define CALLS_PROBED 1000U

const EmberEvent ember_duration_event = { .name = "time",
                                          .title = "",
                                          .unit = EMBER_UNIT_NANOSECONDS };

/* By node: whether its spans are calls of @function that the filters have left as such. A filter
 * may have given a span's time to a frame of the same function that was open already. */
static guint8 *
find_call_nodes(const EmberProfile *profile, const EmberFrames *frames, guint32 function)
{
  guint8 *is_call = g_new0(guint8, profile->nodes.length);

  for (guint32 node = 1; frames->of_node != NULL && node < profile->nodes.length; node++) {
    const guint32 frame = frames->of_node[node];
    const guint32 above = frames->of_node[profile->nodes.nodes[node].parent];

    is_call[node] = frame != EMBER_NONE && frames->function[frame] == function &&
                    ember_profile_get_node_function(profile, node) == function &&
                    !(above >= frame && above < frames->end[frame]);
  }
  return is_call;
}

static void
collect_calls(EmberDurations *self, guint32 part, const guint8 *is_call, GArray *calls)
{
  const EmberQuery *query = self->snapshot->query;
  const EmberRows *rows = &query->profile->parts[part].samples;

  if (!query->active_parts[part] || rows->counts == NULL || rows->starts == NULL)
    return;
  for (guint32 row = 0; row < rows->length; row++) {
    if (!is_call[rows->ids[row]] || rows->counts[row] <= 0 ||
        rows->starts[row] < query->time_from || rows->starts[row] >= query->time_to)
      continue;

    const EmberTimedCall call = { rows->durations != NULL ? rows->durations[row] : 0, part, row };

    if (call.duration >= 0)
      g_array_append_val(calls, call);
    else
      self->n_aggregated += rows->counts[row];
  }
}

static int
compare_places(const EmberTimedCall *a, const EmberTimedCall *b)
{
  return a->part != b->part ? EMBER_COMPARE(a->part, b->part) : EMBER_COMPARE(a->row, b->row);
}

static int
compare_durations(gconstpointer left, gconstpointer right)
{
  const EmberTimedCall *a = left;
  const EmberTimedCall *b = right;

  return a->duration != b->duration ? EMBER_COMPARE(b->duration, a->duration)
                                    : compare_places(a, b);
}

EmberDurations *
ember_durations_new(const EmberSnapshot *snapshot, guint32 function, GCancellable *cancellable)
{
  const EmberProfile *profile = snapshot->profile;
  EmberDurations *self = g_new0(EmberDurations, 1);
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(EmberTimedCall));

  self->snapshot = ember_snapshot_ref(snapshot);
  self->function = function;
  if (ember_profile_has_durations(profile)) {
    g_autofree guint8 *is_call =
        find_call_nodes(profile, ember_snapshot_get_stacks(snapshot)->frames, function);

    for (guint32 part = 0; part < profile->n_parts && !g_cancellable_is_cancelled(cancellable);
         part++)
      collect_calls(self, part, is_call, calls);
  }
  g_array_sort(calls, compare_durations);
  self->n_calls = calls->len;
  self->calls = (EmberTimedCall *) (gpointer) g_array_free(calls, FALSE);
  return self;
}

void
ember_durations_free(EmberDurations *self)
{
  ember_snapshot_unref(self->snapshot);
  g_free(self->calls);
  g_free(self);
}

gint64
ember_durations_get_percentile(const EmberDurations *self, guint percent)
{
  g_return_val_if_fail(self->n_calls > 0 && percent <= 100, 0);

  const guint64 rank = ((guint64) self->n_calls * percent + 99) / 100;

  return self->calls[self->n_calls - MAX(rank, 1)].duration;
}

guint32
ember_durations_count_from(const EmberDurations *self, gint64 duration)
{
  guint32 low = 0;
  guint32 high = self->n_calls;

  while (low < high) {
    const guint32 middle = low + (high - low) / 2;

    if (self->calls[middle].duration >= duration)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static const EmberRows *
get_rows(const EmberDurations *self, const EmberTimedCall *call)
{
  return &self->snapshot->profile->parts[call->part].samples;
}

gint64
ember_durations_get_start(const EmberDurations *self, const EmberTimedCall *call)
{
  return get_rows(self, call)->starts[call->row] - self->snapshot->profile->start_time;
}

const char *
ember_durations_get_details(const EmberDurations *self, const EmberTimedCall *call)
{
  const char *const *details = get_rows(self, call)->details;

  return details != NULL && details[call->row] != NULL ? details[call->row] : "";
}

/* Groups. */

/* The last call of a group that added to its total. */
typedef struct {
  guint32 part;
  gint64 end;
} Cover;

static int
compare_indexed_places(gconstpointer left, gconstpointer right, gpointer calls)
{
  return compare_places((const EmberTimedCall *) calls + *(const guint32 *) left,
                        (const EmberTimedCall *) calls + *(const guint32 *) right);
}

static int
compare_groups(gconstpointer left, gconstpointer right)
{
  const EmberCallGroup *a = left;
  const EmberCallGroup *b = right;

  return a->total != b->total ? EMBER_COMPARE(b->total, a->total)
                              : EMBER_COMPARE(a->slowest, b->slowest);
}

static void
clear_group(gpointer group)
{
  g_free(((EmberCallGroup *) group)->value);
}

/* Calls come in the order of their parts and times. */
static void
add_to_group(const EmberDurations *self, guint32 index, EmberCallGroup *group, Cover *cover)
{
  const EmberFrames *frames = ember_snapshot_get_stacks(self->snapshot)->frames;
  const EmberTimedCall *call = &self->calls[index];
  const gint64 start = ember_durations_get_start(self, call);
  const gboolean is_outermost =
      frames->outermost[frames->of_node[get_rows(self, call)->ids[call->row]]];

  group->n_calls++;
  group->slowest = MIN(group->slowest, index);
  if (!is_outermost && cover->part == call->part && start < cover->end)
    return;
  group->total += MIN(call->duration, G_MAXINT64 - group->total);
  *cover = (Cover){ call->part, start + MIN(call->duration, G_MAXINT64 - start) };
}

GArray *
ember_durations_group(const EmberDurations *self, const char *argument)
{
  GArray *groups = g_array_new(FALSE, FALSE, sizeof(EmberCallGroup));
  g_autoptr(GArray) covers = g_array_new(FALSE, TRUE, sizeof(Cover));
  g_autoptr(GHashTable) by_value = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) key = g_string_new(NULL);
  g_autofree guint32 *order = g_new(guint32, self->n_calls + 1);

  g_array_set_clear_func(groups, clear_group);
  for (guint32 i = 0; i < self->n_calls; i++)
    order[i] = i;
  g_qsort_with_data(order, (int) self->n_calls, sizeof *order, compare_indexed_places, self->calls);

  for (guint32 i = 0; i < self->n_calls; i++) {
    const EmberText value =
        ember_arguments_get(ember_text(ember_durations_get_details(self, &self->calls[order[i]])),
                            ember_text(argument));
    gpointer id;

    g_string_append_len(g_string_truncate(key, 0), value.data, (gssize) value.length);
    if (!g_hash_table_lookup_extended(by_value, key->str, NULL, &id)) {
      const EmberCallGroup group = { key->len > 0 ? g_strdup(key->str) : NULL,
                                     .slowest = EMBER_NONE };

      id = GUINT_TO_POINTER(groups->len);
      g_hash_table_insert(by_value, group.value != NULL ? group.value : (char *) "", id);
      g_array_append_val(groups, group);
      g_array_set_size(covers, groups->len);
    }
    add_to_group(self, order[i], &g_array_index(groups, EmberCallGroup, GPOINTER_TO_UINT(id)),
                 &g_array_index(covers, Cover, GPOINTER_TO_UINT(id)));
  }
  g_array_sort(groups, compare_groups);
  return groups;
}

GStrv
ember_durations_list_arguments(const EmberDurations *self)
{
  GPtrArray *names = g_ptr_array_new();

  for (guint32 i = 0; i < MIN(self->n_calls, CALLS_PROBED); i++)
    ember_arguments_collect_names(ember_text(ember_durations_get_details(self, &self->calls[i])),
                                  names);
  g_ptr_array_add(names, NULL);
  return (GStrv) g_ptr_array_free(names, FALSE);
}
