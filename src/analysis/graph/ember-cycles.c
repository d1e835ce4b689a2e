#include "ember-cycles.h"

#include "ember-call-index.h"

/* The groups that a search found. Each one's members follow each other. */
typedef struct {
  GArray *members;
  GArray *starts; /* one more than there are groups */
} Groups;

typedef struct {
  guint32 function;
  guint32 next_edge;
  guint32 order; /* when it was reached, from 1 */
} Visit;

/* Tarjan's algorithm, with its own stack. */
typedef struct {
  const EmberProfile *profile;
  const EmberCallIndex *index;
  const guint8 *followed; /* NULL for all edges */
  guint32 *lowest;        /* by function: 0 until reached, EMBER_NONE once it is in a group */
  guint32 *waiting;
  guint32 n_waiting;
  Visit *visits;
  guint32 n_visits;
  guint32 n_reached;
  Groups groups;
} Search;

static void
groups_clear(Groups *groups)
{
  g_array_unref(groups->members);
  g_array_unref(groups->starts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)

static void
enter(Search *search, guint32 function)
{
  search->lowest[function] = ++search->n_reached;
  search->waiting[search->n_waiting++] = function;
  search->visits[search->n_visits++] =
      (Visit){ function, search->index->first[function], search->n_reached };
}

static void
close_group(Search *search, guint32 head)
{
  const guint32 end = search->n_waiting;

  do {
    search->lowest[search->waiting[--search->n_waiting]] = EMBER_NONE;
  } while (search->waiting[search->n_waiting] != head);

  if (end - search->n_waiting > 1) {
    g_array_append_vals(search->groups.members, search->waiting + search->n_waiting,
                        end - search->n_waiting);
    g_array_append_val(search->groups.starts, search->groups.members->len);
  }
}

static void
search_from(Search *search, guint32 root)
{
  guint32 *lowest = search->lowest;

  enter(search, root);
  while (search->n_visits > 0) {
    Visit *visit = &search->visits[search->n_visits - 1];

    if (visit->next_edge == search->index->first[visit->function + 1]) {
      if (lowest[visit->function] == visit->order)
        close_group(search, visit->function);
      search->n_visits--;
      continue;
    }

    const guint32 edge = search->index->edges[visit->next_edge];

    if (search->followed != NULL && !search->followed[edge]) {
      visit->next_edge++;
      continue;
    }

    /* An edge to a new function is looked at again when that one is done. */
    const guint32 callee = search->profile->edges[edge].callee;

    if (lowest[callee] == 0) {
      enter(search, callee);
    } else {
      lowest[visit->function] = MIN(lowest[visit->function], lowest[callee]);
      visit->next_edge++;
    }
  }
}

/* @among is the only functions that can be in a group, or NULL for all. */
static Groups
find_groups(const EmberProfile *profile, const guint8 *followed, const GArray *among)
{
  const guint32 n_candidates = among != NULL ? among->len : profile->n_functions;
  g_autofree guint32 *lowest = g_new(guint32, profile->n_functions);
  g_autofree guint32 *waiting = g_new(guint32, n_candidates);
  g_autofree Visit *visits = g_new(Visit, n_candidates);
  Search search = {
    .profile = profile,
    .index = ember_profile_get_call_index(profile),
    .followed = followed,
    .lowest = lowest,
    .waiting = waiting,
    .visits = visits,
    .groups = { g_array_new(FALSE, FALSE, sizeof(guint32)),
                g_array_new(FALSE, TRUE, sizeof(guint32)) },
  };

  /* The others count as done with, so the search never enters them. */
  memset(lowest, among != NULL ? 0xff : 0, profile->n_functions * sizeof *lowest);
  for (guint32 at = 0; among != NULL && at < among->len; at++)
    lowest[g_array_index(among, guint32, at)] = 0;

  g_array_set_size(search.groups.starts, 1);
  for (guint32 function = 0; function < profile->n_functions; function++) {
    if (lowest[function] == 0)
      search_from(&search, function);
  }
  return search.groups;
}

/* By function: the number of its cycle in the whole profile, and a number of its own that follows
 * all of those. Both are 0 outside cycles. */
typedef struct {
  guint32 shared;
  guint32 own;
} Numbers;

/* The cycles over all edges. Leaving edges out can only split them. */
typedef struct {
  Groups groups;
  Numbers *numbers;
} AllCycles;

static gpointer
find_all_cycles(const EmberProfile *profile)
{
  AllCycles *all = g_new(AllCycles, 1);
  const Groups groups = find_groups(profile, NULL, NULL);
  const guint32 n_groups = groups.starts->len - 1;

  *all = (AllCycles){ groups, g_new0(Numbers, profile->n_functions) };
  for (guint32 group = 0; group < n_groups; group++) {
    for (guint32 at = g_array_index(groups.starts, guint32, group);
         at < g_array_index(groups.starts, guint32, group + 1); at++)
      all->numbers[g_array_index(groups.members, guint32, at)] =
          (Numbers){ group + 1, n_groups + at + 1 };
  }
  return all;
}

static void
free_all_cycles(gpointer data)
{
  AllCycles *all = data;

  groups_clear(&all->groups);
  g_free(all->numbers);
  g_free(all);
}

static int
compare_numbers(gconstpointer left, gconstpointer right, gpointer unused)
{
  const EmberCycle *a = left;
  const EmberCycle *b = right;

  if (a->number != b->number)
    return EMBER_COMPARE(a->number, b->number);
  return EMBER_COMPARE(b->n_members, a->n_members);
}

static void
number_cycles(EmberCycles *self, const Numbers *numbers)
{
  guint32 last_given = 0;

  for (guint32 i = 0; i < self->length; i++)
    self->items[i].number = numbers[self->items[i].members[0]].shared;
  g_qsort_with_data(self->items, (int) self->length, sizeof *self->items, compare_numbers, NULL);

  for (guint32 i = 0; i < self->length; i++) {
    EmberCycle *cycle = &self->items[i];

    if (cycle->number != last_given) {
      last_given = cycle->number;
      continue;
    }
    cycle->number = EMBER_NONE;
    for (guint32 member = 0; member < cycle->n_members; member++)
      cycle->number = MIN(cycle->number, numbers[cycle->members[member]].own);
  }
  g_qsort_with_data(self->items, (int) self->length, sizeof *self->items, compare_numbers, NULL);
}

EmberCycles
ember_cycles_find(const EmberProfile *profile, const guint8 *followed)
{
  const AllCycles *all =
      ember_profile_get_index(profile, "all cycles", find_all_cycles, free_all_cycles);
  g_auto(Groups) groups = find_groups(profile, followed, all->groups.members);
  const guint32 *starts = &g_array_index(groups.starts, guint32, 0);
  EmberCycles cycles = { .length = groups.starts->len - 1 };

  if (cycles.length == 0)
    return cycles;

  cycles.members = g_array_steal(groups.members, NULL);
  cycles.items = g_new(EmberCycle, cycles.length);
  for (guint32 i = 0; i < cycles.length; i++)
    cycles.items[i] = (EmberCycle){ .members = cycles.members + starts[i],
                                    .n_members = starts[i + 1] - starts[i] };
  number_cycles(&cycles, all->numbers);

  cycles.cycle_of = g_new(guint32, profile->n_functions);
  memset(cycles.cycle_of, 0xff, profile->n_functions * sizeof *cycles.cycle_of);
  for (guint32 i = 0; i < cycles.length; i++) {
    for (guint32 member = 0; member < cycles.items[i].n_members; member++)
      cycles.cycle_of[cycles.items[i].members[member]] = i;
  }
  return cycles;
}

void
ember_cycles_clear(EmberCycles *self)
{
  g_free(self->items);
  g_free(self->cycle_of);
  g_free(self->members);
  *self = (EmberCycles){ 0 };
}
