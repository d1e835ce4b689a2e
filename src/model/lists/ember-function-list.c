#include "ember-function-list.h"

#include "ember-job.h"
#include "ember-properties.h"
#include "ember-ranking.h"

#include <glib/gi18n.h>

/* A row is the id of a function, or the number of functions plus the index of a cycle. */
typedef struct {
  EmberSnapshotSet *snapshots;
  guint32 *rows;
  guint32 length;
} Arrangement;

typedef struct {
  EmberSnapshotSet *snapshots;
  GBytes *matches;
  GBytes *members;
  EmberRowOrder order;
} Wish;

struct _EmberFunctionList {
  EmberLazyList parent_instance;

  Arrangement *arrangement;
  GCancellable *job;
};

struct _EmberFunction {
  EmberLazyItem parent_instance;
};

enum {
  PROP_NAME = 1,
  PROP_SELF,
  PROP_INCLUSIVE,
  PROP_CALLS,
  N_PROPS
};

G_DEFINE_FINAL_TYPE(EmberFunctionList, ember_function_list, EMBER_TYPE_LAZY_LIST)
G_DEFINE_FINAL_TYPE(EmberFunction, ember_function, EMBER_TYPE_LAZY_ITEM)

static const EmberCycle *
get_cycle(const EmberSnapshotSet *snapshots, guint32 row)
{
  const guint32 n_functions = snapshots->snapshot->profile->n_functions;

  return row >= n_functions ? &snapshots->snapshot->cycles[row - n_functions] : NULL;
}

/* What @row costs in @snapshot, which may be another than the one whose cycles are the rows. */
static EmberCosts
get_costs(const EmberSnapshotSet *snapshots, const EmberSnapshot *snapshot, guint32 row)
{
  const EmberCycle *cycle = get_cycle(snapshots, row);

  if (snapshot == NULL)
    return (EmberCosts){ 0 };
  if (cycle == NULL)
    return snapshot->costs[row];
  cycle = ember_snapshot_get_cycle(snapshot, cycle->members[0]);
  return cycle != NULL ? cycle->costs : (EmberCosts){ 0 };
}

static gint64
get_key(const EmberSnapshotSet *snapshots, guint32 row, EmberOrderKey key)
{
  switch (key) {
  case EMBER_SORT_BY_HEAT:
    /* The members of a cycle have the heat, and it is not counted again. */
    return get_cycle(snapshots, row) == NULL ? snapshots->heat[row] : 0;
  case EMBER_SORT_BY_SELF:
    return get_costs(snapshots, snapshots->snapshot, row).self;
  case EMBER_SORT_BY_CALLS:
    return get_costs(snapshots, snapshots->snapshot, row).calls;
  case EMBER_SORT_BY_SECOND_INCLUSIVE:
    return get_costs(snapshots, snapshots->second, row).inclusive;
  case EMBER_SORT_BY_SECOND_SELF:
    return get_costs(snapshots, snapshots->second, row).self;
  default:
    return get_costs(snapshots, snapshots->snapshot, row).inclusive;
  }
}

static gboolean
is_marked(GBytes *marks, guint32 function)
{
  return marks == NULL || ((const guint8 *) g_bytes_get_data(marks, NULL))[function] != 0;
}

static gboolean
is_wanted(const Wish *wish, guint32 function)
{
  return is_marked(wish->matches, function) && is_marked(wish->members, function);
}

static void
add_cycles(Arrangement *self, const Wish *wish)
{
  const EmberSnapshot *snapshot = wish->snapshots->snapshot;

  for (guint32 i = 0; i < snapshot->n_cycles; i++) {
    const EmberCycle *cycle = &snapshot->cycles[i];
    guint32 member = 0;

    while (member < cycle->n_members && !is_wanted(wish, cycle->members[member]))
      member++;
    if (member < cycle->n_members)
      self->rows[self->length++] = snapshot->profile->n_functions + i;
  }
}

static void
sort_by_number(Arrangement *self, EmberOrderKey key)
{
  const EmberSnapshot *snapshot = self->snapshots->snapshot;
  g_autofree gint64 *keys = g_new(gint64, snapshot->profile->n_functions + snapshot->n_cycles);

  for (guint32 i = 0; i < self->length; i++)
    keys[self->rows[i]] = ember_cost_get_size(get_key(self->snapshots, self->rows[i], key));
  ember_sort_ids_by_key(self->rows, self->length, keys);
}

static void
add_functions(Arrangement *self, const Wish *wish, const guint32 *functions, guint32 length)
{
  for (guint32 i = 0; i < length; i++)
    if (is_wanted(wish, functions[i]))
      self->rows[self->length++] = functions[i];
}

/* The first @n_cycles rows are cycles. Rows that are equal in the order stay dearest first. */
static void
sort_rows(Arrangement *self, guint32 n_cycles, EmberRowOrder order)
{
  static const EmberChangeKey change_keys[] = {
    [EMBER_SORT_BY_BASE] = EMBER_CHANGE_BASE,
    [EMBER_SORT_BY_CANDIDATE] = EMBER_CHANGE_CANDIDATE,
    [EMBER_SORT_BY_CHANGE] = EMBER_CHANGE_SIZE,
    [EMBER_SORT_BY_RELATIVE_CHANGE] = EMBER_CHANGE_RELATIVE,
  };
  const EmberSnapshotSet *snapshots = self->snapshots;
  guint32 *functions = self->rows + n_cycles;
  const guint32 n_functions = self->length - n_cycles;

  if (order.key == EMBER_SORT_BY_NAME || order.key == EMBER_SORT_BY_LOCATION) {
    ember_snapshot_sort(snapshots->snapshot, functions, n_functions, EMBER_SORT_INCLUSIVE);
    ember_snapshot_sort(snapshots->snapshot, functions, n_functions,
                        order.key == EMBER_SORT_BY_NAME ? EMBER_SORT_NAME : EMBER_SORT_LOCATION);
    return;
  }
  sort_by_number(self, EMBER_SORT_BY_INCLUSIVE);
  if (order.key >= EMBER_SORT_BY_BASE && snapshots->comparison != NULL)
    ember_comparison_sort(snapshots->comparison, functions, n_functions, order.measure,
                          change_keys[order.key]);
  else if (order.key != EMBER_SORT_BY_INCLUSIVE)
    sort_by_number(self, order.key);
}

static gpointer
arrange(gpointer input, GCancellable *cancellable, GError **error)
{
  const Wish *wish = input;
  const EmberSnapshot *snapshot = wish->snapshots->snapshot;
  const EmberComparison *comparison = wish->snapshots->comparison;
  Arrangement *self = g_new0(Arrangement, 1);
  guint32 n_cycles = 0;

  self->snapshots = ember_snapshot_set_ref(wish->snapshots);
  self->rows = g_new0(guint32, snapshot->profile->n_functions + snapshot->n_cycles);
  /* The two sides of a comparison need not have the same cycles. */
  if (comparison != NULL) {
    add_functions(self, wish, comparison->listed, comparison->n_listed);
  } else {
    add_cycles(self, wish);
    n_cycles = self->length;
    add_functions(self, wish, snapshot->listed, snapshot->n_listed);
  }
  sort_rows(self, n_cycles, wish->order);
  if (wish->order.reversed)
    ember_reverse_ids(self->rows, self->length);
  return self;
}

static void
free_arrangement(gpointer data)
{
  Arrangement *self = data;

  ember_snapshot_set_unref(self->snapshots);
  g_free(self->rows);
  g_free(self);
}

static void
free_wish(gpointer data)
{
  Wish *wish = data;

  ember_snapshot_set_unref(wish->snapshots);
  g_clear_pointer(&wish->matches, g_bytes_unref);
  g_clear_pointer(&wish->members, g_bytes_unref);
  g_free(wish);
}

static void
arranged(gpointer owner, gpointer result, const GError *error)
{
  EmberFunctionList *self = owner;

  g_clear_pointer(&self->arrangement, free_arrangement);
  self->arrangement = result;
  ember_lazy_list_update(EMBER_LAZY_LIST(self), self->arrangement->length);
  g_signal_emit_by_name(self, "arranged");
}

void
ember_function_list_arrange(EmberFunctionList *self, const EmberSnapshotSet *snapshots,
                            GBytes *matches, GBytes *members, EmberRowOrder order)
{
  g_return_if_fail(EMBER_IS_FUNCTION_LIST(self));

  static const EmberJobType job = { arrange, arranged, free_wish, free_arrangement };
  const Wish wish = {
    .snapshots = ember_snapshot_set_ref(snapshots),
    .matches = matches != NULL ? g_bytes_ref(matches) : NULL,
    .members = members != NULL ? g_bytes_ref(members) : NULL,
    .order = order,
  };

  ember_job_start(&self->job, &job, self, g_memdup2(&wish, sizeof wish));
}

const EmberSnapshotSet *
ember_function_list_get_snapshots(EmberFunctionList *self)
{
  g_return_val_if_fail(EMBER_IS_FUNCTION_LIST(self), NULL);

  return self->arrangement != NULL ? self->arrangement->snapshots : NULL;
}

guint
ember_function_list_find(EmberFunctionList *self, guint32 function)
{
  g_return_val_if_fail(EMBER_IS_FUNCTION_LIST(self), G_MAXUINT);

  for (guint32 i = 0; self->arrangement != NULL && i < self->arrangement->length; i++)
    if (self->arrangement->rows[i] == function)
      return i;
  return EMBER_NONE;
}

guint
ember_function_list_find_cycle(EmberFunctionList *self, guint32 number)
{
  g_return_val_if_fail(EMBER_IS_FUNCTION_LIST(self), G_MAXUINT);

  const EmberSnapshot *snapshot =
      self->arrangement != NULL ? self->arrangement->snapshots->snapshot : NULL;

  for (guint32 i = 0; snapshot != NULL && i < snapshot->n_cycles; i++)
    if (snapshot->cycles[i].number == number)
      return ember_function_list_find(self, snapshot->profile->n_functions + i);
  return EMBER_NONE;
}

static void
ember_function_list_finalize(GObject *object)
{
  EmberFunctionList *self = EMBER_FUNCTION_LIST(object);

  ember_job_cancel(&self->job);
  g_clear_pointer(&self->arrangement, free_arrangement);
  G_OBJECT_CLASS(ember_function_list_parent_class)->finalize(object);
}

static void
ember_function_list_class_init(EmberFunctionListClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_function_list_finalize;
  EMBER_LAZY_LIST_CLASS(klass)->item_type = EMBER_TYPE_FUNCTION;
  g_signal_new("arranged", EMBER_TYPE_FUNCTION_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void
ember_function_list_init(EmberFunctionList *self)
{
}

EmberFunctionList *
ember_function_list_new(void)
{
  return g_object_new(EMBER_TYPE_FUNCTION_LIST, NULL);
}

/* NULL while the list is too short to hold @self. */
static const EmberSnapshotSet *
locate(EmberFunction *self, guint32 *row)
{
  guint position;
  const EmberFunctionList *list = ember_lazy_item_locate(self, &position);

  if (list == NULL)
    return NULL;
  *row = list->arrangement->rows[position];
  return list->arrangement->snapshots;
}

guint32
ember_function_get_id(EmberFunction *self)
{
  guint32 row;
  const EmberSnapshotSet *snapshots = locate(self, &row);

  return snapshots != NULL && get_cycle(snapshots, row) == NULL ? row : EMBER_NONE;
}

const EmberCycle *
ember_function_get_cycle(EmberFunction *self)
{
  guint32 row;
  const EmberSnapshotSet *snapshots = locate(self, &row);

  return snapshots != NULL ? get_cycle(snapshots, row) : NULL;
}

EmberCosts
ember_function_get_costs(EmberFunction *self)
{
  guint32 row;
  const EmberSnapshotSet *snapshots = locate(self, &row);

  return snapshots != NULL ? get_costs(snapshots, snapshots->snapshot, row) : (EmberCosts){ 0 };
}

EmberCosts
ember_function_get_second_costs(EmberFunction *self)
{
  guint32 row;
  const EmberSnapshotSet *snapshots = locate(self, &row);

  return snapshots != NULL ? get_costs(snapshots, snapshots->second, row) : (EmberCosts){ 0 };
}

char *
ember_cycle_get_name(const EmberCycle *cycle)
{
  /* Translators: a cycle is a group of functions that call each other. */
  return g_strdup_printf(_("Cycle %u"), cycle->number);
}

static char *
copy_name(EmberFunction *self)
{
  guint32 row;
  const EmberSnapshotSet *snapshots = locate(self, &row);

  if (snapshots == NULL)
    return g_strdup("");
  if (get_cycle(snapshots, row) != NULL)
    return ember_cycle_get_name(get_cycle(snapshots, row));
  return g_strdup(snapshots->snapshot->profile->functions[row].name);
}

static void
ember_function_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  EmberFunction *self = EMBER_FUNCTION(object);

  switch (id) {
  case PROP_NAME:
    g_value_take_string(value, copy_name(self));
    break;
  case PROP_SELF:
    g_value_set_int64(value, ember_function_get_costs(self).self);
    break;
  case PROP_INCLUSIVE:
    g_value_set_int64(value, ember_function_get_costs(self).inclusive);
    break;
  case PROP_CALLS:
    g_value_set_int64(value, ember_function_get_costs(self).calls);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

static void
ember_function_class_init(EmberFunctionClass *klass)
{
  static GParamSpec *properties[N_PROPS];

  G_OBJECT_CLASS(klass)->get_property = ember_function_get_property;
  properties[PROP_NAME] = g_param_spec_string("name", NULL, NULL, "", EMBER_READ);
  properties[PROP_SELF] = ember_param_spec_cost("self");
  properties[PROP_INCLUSIVE] = ember_param_spec_cost("inclusive");
  properties[PROP_CALLS] = ember_param_spec_cost("calls");
  g_object_class_install_properties(G_OBJECT_CLASS(klass), N_PROPS, properties);
}

static void
ember_function_init(EmberFunction *self)
{
}
