/* The selected function with its history. */
#include "ember-document-private.h"
#include "ember-my-code.h"
#include "ember-names.h"

#define MAX_HISTORY 200

static EmberVisit
get_visit(EmberDocument *self)
{
  if (self->history->len == 0)
    return (EmberVisit){ EMBER_NONE, 0 };
  return g_array_index(self->history, EmberVisit, self->history_position);
}

static void
push_visit(EmberDocument *self, EmberVisit place)
{
  if (self->history->len > 0)
    g_array_set_size(self->history, self->history_position + 1);
  if (self->history->len == MAX_HISTORY)
    g_array_remove_index(self->history, 0);
  g_array_append_val(self->history, place);
  self->history_position = self->history->len - 1;
}

static void
visit(EmberDocument *self, EmberVisit place)
{
  const EmberVisit current = get_visit(self);

  if (place.function == current.function && place.cycle == current.cycle)
    return;
  push_visit(self, place);
  ember_document_emit(self, EMBER_CHANGED_SELECTION);
}

/* The user's function with the highest self cost, which has both callers and a source to show. If
 * that cost is trifling, a library's function will do. */
static guint32
choose_first_function(const EmberSnapshot *snapshot)
{
  const EmberCosts *costs = snapshot->costs;
  guint32 any = EMBER_NONE;
  guint32 own = EMBER_NONE;

  for (guint32 i = 0; i < snapshot->n_listed; i++) {
    const guint32 function = snapshot->listed[i];

    if (any == EMBER_NONE || costs[function].self > costs[any].self)
      any = function;
    if (costs[function].self > (own != EMBER_NONE ? costs[own].self : snapshot->total / 100) &&
        !ember_function_is_library(&snapshot->profile->functions[function]))
      own = function;
  }
  return own != EMBER_NONE ? own : any;
}

/* After a rebuild or a merging of names, the name alone may have to do. */
static guint32
find_namesake(const EmberSnapshot *snapshot, const char *name)
{
  g_autofree char *without_context = ember_name_strip_context(name);
  g_autofree char *without_tier = ember_name_strip_tier(name);

  for (guint32 i = 0; i < snapshot->n_listed; i++) {
    const char *other = snapshot->profile->functions[snapshot->listed[i]].name;

    if (g_str_equal(other, name) || g_strcmp0(other, without_context) == 0 ||
        g_strcmp0(other, without_tier) == 0)
      return snapshot->listed[i];
  }
  return EMBER_NONE;
}

void
ember_document_carry_selection(EmberDocument *self, const EmberProfile *old)
{
  const EmberSnapshot *snapshot = self->snapshots->snapshot;
  guint position = 0;
  guint kept = 0;

  for (guint i = 0; old != NULL && i < self->history->len; i++) {
    const guint32 was = g_array_index(self->history, EmberVisit, i).function;
    guint32 function;

    if (was == EMBER_NONE)
      continue;
    function = ember_profile_find_function(snapshot->profile, &old->functions[was]);
    if (function == EMBER_NONE && i == self->history_position)
      function = find_namesake(snapshot, old->functions[was].name);
    if (function == EMBER_NONE)
      continue;
    if (i <= self->history_position)
      position = kept;
    g_array_index(self->history, EmberVisit, kept++) = (EmberVisit){ function, 0 };
  }
  g_array_set_size(self->history, kept);
  self->history_position = position;
  if (kept == 0) {
    const EmberComparison *comparison = self->snapshots->comparison;
    EmberVisit first = { 0 };

    if (comparison == NULL || ember_comparison_find_causes(comparison, &first.function, 1) == 0)
      first.function = choose_first_function(snapshot);
    push_visit(self, first);
  }
}

guint32
ember_document_get_selected_function(EmberDocument *self)
{
  return get_visit(self).function;
}

void
ember_document_select_function(EmberDocument *self, guint32 function)
{
  g_return_if_fail(self->snapshots != NULL);
  g_return_if_fail(function == EMBER_NONE || function < self->query->profile->n_functions);

  visit(self, (EmberVisit){ function, 0 });
}

const EmberCycle *
ember_document_get_selected_cycle(EmberDocument *self)
{
  const EmberSnapshot *snapshot = ember_document_get_snapshot(self);
  const guint32 number = get_visit(self).cycle;

  for (guint32 i = 0; number != 0 && i < snapshot->n_cycles; i++)
    if (snapshot->cycles[i].number == number)
      return &snapshot->cycles[i];
  return NULL;
}

void
ember_document_select_cycle(EmberDocument *self, const EmberCycle *cycle)
{
  const EmberCosts *costs = self->snapshots->snapshot->costs;
  guint32 heaviest = cycle->members[0];

  for (guint32 i = 1; i < cycle->n_members; i++)
    if (costs[cycle->members[i]].inclusive > costs[heaviest].inclusive)
      heaviest = cycle->members[i];
  visit(self, (EmberVisit){ heaviest, cycle->number });
}

gboolean
ember_document_can_go_back(EmberDocument *self)
{
  return self->history_position > 0;
}

gboolean
ember_document_can_go_forward(EmberDocument *self)
{
  return self->history_position + 1 < self->history->len;
}

void
ember_document_go_back(EmberDocument *self)
{
  if (!ember_document_can_go_back(self))
    return;
  self->history_position--;
  ember_document_emit(self, EMBER_CHANGED_SELECTION);
}

void
ember_document_go_forward(EmberDocument *self)
{
  if (!ember_document_can_go_forward(self))
    return;
  self->history_position++;
  ember_document_emit(self, EMBER_CHANGED_SELECTION);
}
