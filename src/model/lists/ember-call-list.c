#include "ember-call-list.h"

#include "ember-calls.h"
#include "ember-job.h"
#include "ember-properties.h"

#include <math.h>

typedef struct {
  EmberSnapshotSet *snapshots;
  guint32 function;
  EmberDirection direction;
  EmberRowOrder order;
  GArray *calls; /* EmberCallInfo; NULL until a worker has found them */
} Arrangement;

struct _EmberCallList {
  EmberLazyList parent_instance;

  EmberDirection direction;
  Arrangement *arrangement;
  GCancellable *job;
};

struct _EmberCall {
  EmberLazyItem parent_instance;
};

enum {
  PROP_NAME = 1,
  PROP_COST,
  PROP_CALLS,
  N_PROPS
};

G_DEFINE_FINAL_TYPE(EmberCallList, ember_call_list, EMBER_TYPE_LAZY_LIST)
G_DEFINE_FINAL_TYPE(EmberCall, ember_call, EMBER_TYPE_LAZY_ITEM)

static gboolean
repeats(const EmberSnapshot *snapshot, guint32 one, guint32 other)
{
  return snapshot->tree_is_estimated && !snapshot->costs_are_estimated &&
         ember_snapshot_is_recursive_call(snapshot, one, other);
}

/* Adds the calls of one Snapshot of the set. @rows maps a function to its row, plus one. */
static void
gather(Arrangement *self, const EmberSnapshot *snapshot, GHashTable *rows)
{
  const gboolean callers = self->direction == EMBER_CALLERS;
  g_autoptr(GArray) found = NULL;

  if (snapshot == NULL || self->function == EMBER_NONE)
    return;
  found = callers ? ember_snapshot_list_callers(snapshot, self->function)
                  : ember_snapshot_list_callees(snapshot, self->function);
  for (guint i = 0; i < found->len; i++) {
    const EmberCallCost *call = &g_array_index(found, EmberCallCost, i);
    const EmberCallInfo blank = { .function = callers ? call->caller : call->callee };
    guint row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, GUINT_TO_POINTER(blank.function)));
    EmberCallInfo *info;

    if (row == 0) {
      row = g_array_append_val(self->calls, blank)->len;
      g_hash_table_insert(rows, GUINT_TO_POINTER(blank.function), GUINT_TO_POINTER(row));
    }
    info = &g_array_index(self->calls, EmberCallInfo, row - 1);
    info->repeats |= repeats(snapshot, call->caller, call->callee);
    if (snapshot == self->snapshots->snapshot) {
      info->cost = call->cost;
      info->calls = call->calls;
    } else {
      info->second_cost = call->cost;
    }
  }
}

static void
gather_changes(Arrangement *self, const EmberComparison *comparison)
{
  g_autoptr(GArray) found = NULL;

  if (self->function == EMBER_NONE)
    return;
  found = self->direction == EMBER_CALLERS
              ? ember_comparison_list_callers(comparison, self->function)
              : ember_comparison_list_callees(comparison, self->function);
  for (guint i = 0; i < found->len; i++) {
    const EmberCallChange *call = &g_array_index(found, EmberCallChange, i);
    const EmberCallInfo info = {
      .function = call->function,
      .cost = llround(call->cost.candidate),
      .calls = llround(call->calls[EMBER_SIDE_CANDIDATE]),
      .change = call->cost,
      .status = call->status,
      .repeats = repeats(self->snapshots->snapshot, self->function, call->function),
    };

    g_array_append_val(self->calls, info);
  }
}

static double
get_key(const EmberCallInfo *call, EmberOrderKey key)
{
  switch (key) {
  case EMBER_SORT_BY_CALLS:
    return (double) call->calls;
  case EMBER_SORT_BY_COST_PER_CALL:
    return call->calls != 0 ? fabs((double) call->cost) / call->calls : 0;
  case EMBER_SORT_BY_SECOND_INCLUSIVE:
    return fabs((double) call->second_cost);
  case EMBER_SORT_BY_BASE:
    return call->change.base;
  case EMBER_SORT_BY_CHANGE:
    return fabs(call->change.delta);
  case EMBER_SORT_BY_RELATIVE_CHANGE:
    return fabs(ember_change_get_relative(&call->change));
  default:
    return fabs((double) call->cost);
  }
}

static int
compare_calls(gconstpointer left, gconstpointer right, gpointer data)
{
  const Arrangement *self = data;
  const EmberFunctionInfo *functions = self->snapshots->snapshot->profile->functions;
  const EmberCallInfo *a = self->order.reversed ? right : left;
  const EmberCallInfo *b = self->order.reversed ? left : right;

  if (self->order.key == EMBER_SORT_BY_NAME)
    return strcasecmp(functions[a->function].name, functions[b->function].name);
  /* A cost that counts many times over would push the true ones down. */
  if (a->repeats != b->repeats && self->order.key != EMBER_SORT_BY_CALLS)
    return EMBER_COMPARE(a->repeats, b->repeats);
  return EMBER_COMPARE(get_key(b, self->order.key), get_key(a, self->order.key));
}

static gpointer
arrange(gpointer input, GCancellable *cancellable, GError **error)
{
  Arrangement *self = g_memdup2(input, sizeof *self);
  g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);

  ember_snapshot_set_ref(self->snapshots);
  self->calls = g_array_new(FALSE, FALSE, sizeof(EmberCallInfo));
  if (self->snapshots->comparison != NULL) {
    gather_changes(self, self->snapshots->comparison);
  } else {
    gather(self, self->snapshots->snapshot, rows);
    gather(self, self->snapshots->second, rows);
  }
  g_array_sort_with_data(self->calls, compare_calls, self);
  return self;
}

static void
free_arrangement(gpointer data)
{
  Arrangement *self = data;

  ember_snapshot_set_unref(self->snapshots);
  g_clear_pointer(&self->calls, g_array_unref);
  g_free(self);
}

static void
arranged(gpointer owner, gpointer result, const GError *error)
{
  EmberCallList *self = owner;

  g_clear_pointer(&self->arrangement, free_arrangement);
  self->arrangement = result;
  ember_lazy_list_update(EMBER_LAZY_LIST(self), self->arrangement->calls->len);
  g_signal_emit_by_name(self, "arranged");
}

void
ember_call_list_arrange(EmberCallList *self, const EmberSnapshotSet *snapshots, guint32 function,
                        EmberRowOrder order)
{
  g_return_if_fail(EMBER_IS_CALL_LIST(self));

  static const EmberJobType job = { arrange, arranged, free_arrangement, free_arrangement };
  const Arrangement wish = { ember_snapshot_set_ref(snapshots), function, self->direction, order };

  ember_job_start(&self->job, &job, self, g_memdup2(&wish, sizeof wish));
}

const EmberSnapshotSet *
ember_call_list_get_snapshots(EmberCallList *self)
{
  g_return_val_if_fail(EMBER_IS_CALL_LIST(self), NULL);

  return self->arrangement != NULL ? self->arrangement->snapshots : NULL;
}

guint32
ember_call_list_get_function(EmberCallList *self)
{
  g_return_val_if_fail(EMBER_IS_CALL_LIST(self), EMBER_NONE);

  return self->arrangement != NULL ? self->arrangement->function : EMBER_NONE;
}

static void
ember_call_list_finalize(GObject *object)
{
  EmberCallList *self = EMBER_CALL_LIST(object);

  ember_job_cancel(&self->job);
  g_clear_pointer(&self->arrangement, free_arrangement);
  G_OBJECT_CLASS(ember_call_list_parent_class)->finalize(object);
}

static void
ember_call_list_class_init(EmberCallListClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_call_list_finalize;
  EMBER_LAZY_LIST_CLASS(klass)->item_type = EMBER_TYPE_CALL;
  g_signal_new("arranged", EMBER_TYPE_CALL_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void
ember_call_list_init(EmberCallList *self)
{
}

EmberCallList *
ember_call_list_new(EmberDirection direction)
{
  EmberCallList *self = g_object_new(EMBER_TYPE_CALL_LIST, NULL);

  self->direction = direction;
  return self;
}

const EmberCallInfo *
ember_call_get_info(EmberCall *self)
{
  guint position;
  const EmberCallList *list = ember_lazy_item_locate(self, &position);

  return list != NULL ? &g_array_index(list->arrangement->calls, EmberCallInfo, position) : NULL;
}

static const char *
get_name(EmberCall *self)
{
  guint position;
  const EmberCallList *list = ember_lazy_item_locate(self, &position);

  if (list == NULL)
    return "";
  return list->arrangement->snapshots->snapshot->profile
      ->functions[ember_call_get_info(self)->function]
      .name;
}

static void
ember_call_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  const EmberCallInfo *info = ember_call_get_info(EMBER_CALL(object));

  switch (id) {
  case PROP_NAME:
    g_value_set_string(value, get_name(EMBER_CALL(object)));
    break;
  case PROP_COST:
    g_value_set_int64(value, info != NULL ? info->cost : 0);
    break;
  case PROP_CALLS:
    g_value_set_int64(value, info != NULL ? info->calls : 0);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

static void
ember_call_class_init(EmberCallClass *klass)
{
  static GParamSpec *properties[N_PROPS];

  G_OBJECT_CLASS(klass)->get_property = ember_call_get_property;
  properties[PROP_NAME] = g_param_spec_string("name", NULL, NULL, "", EMBER_READ);
  properties[PROP_COST] = ember_param_spec_cost("cost");
  properties[PROP_CALLS] = ember_param_spec_cost("calls");
  g_object_class_install_properties(G_OBJECT_CLASS(klass), N_PROPS, properties);
}

static void
ember_call_init(EmberCall *self)
{
}
