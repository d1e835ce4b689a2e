#include "ember-selection.h"

#include "ember-heat.h"
#include "ember-names.h"

#define MAX_HISTORY 200

/* An entry of the history. */
typedef struct {
  guint32 function;
  guint32 cycle; /* its number, or 0 */
} Visit;

struct _EmberSelection {
  GObject parent_instance;

  EmberSnapshotSet *snapshots;
  GArray *history; /* Visit */
  guint position;
  GArray *path;          /* to the selected function, or NULL */
  EmberPosition pointed; /* it owns the file, which is NULL for no position */
  guint32 pointed_function;
  EmberSpanPlace span;
  guint n_reveals;
};

static guint changed_signal;
static guint pointed_signal;

G_DEFINE_FINAL_TYPE(EmberSelection, ember_selection, G_TYPE_OBJECT)

static Visit
get_visit(EmberSelection *self)
{
  if (self->history->len == 0)
    return (Visit){ EMBER_NONE, 0 };
  return g_array_index(self->history, Visit, self->position);
}

static void
push_visit(EmberSelection *self, Visit place)
{
  if (self->history->len > 0)
    g_array_set_size(self->history, self->position + 1);
  if (self->history->len == MAX_HISTORY)
    g_array_remove_index(self->history, 0);
  g_array_append_val(self->history, place);
  self->position = self->history->len - 1;
}

/* For another place in a function, which is a change even if that is selected already. */
static void
visit_anew(EmberSelection *self, Visit place)
{
  if (place.function != get_visit(self).function || get_visit(self).cycle != 0)
    push_visit(self, place);
  g_signal_emit(self, changed_signal, 0);
}

static void
visit(EmberSelection *self, Visit place)
{
  const Visit current = get_visit(self);

  g_clear_pointer(&self->path, g_array_unref);
  if (place.function == current.function && place.cycle == current.cycle)
    return;
  self->span = EMBER_NO_SPAN;
  push_visit(self, place);
  g_signal_emit(self, changed_signal, 0);
}

static guint32
choose_most_changed(const EmberComparison *comparison)
{
  g_autofree guint32 *functions =
      g_memdup2(comparison->listed, comparison->n_listed * sizeof *functions);

  ember_comparison_sort(comparison, functions, comparison->n_listed, EMBER_MEASURE_SELF,
                        EMBER_CHANGE_SIZE);
  return functions[0];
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

/* Moves the history from @old, which may be NULL, to the profile of the snapshots. */
static void
carry_history(EmberSelection *self, const EmberProfile *old)
{
  const EmberSnapshot *snapshot = self->snapshots->snapshot;
  guint position = 0;
  guint kept = 0;

  for (guint i = 0; old != NULL && i < self->history->len; i++) {
    const guint32 was = g_array_index(self->history, Visit, i).function;
    guint32 function;

    if (was == EMBER_NONE)
      continue;
    function = ember_profile_find_function(snapshot->profile, &old->functions[was]);
    if (function == EMBER_NONE && i == self->position)
      function = find_namesake(snapshot, old->functions[was].name);
    if (function == EMBER_NONE)
      continue;
    if (i <= self->position)
      position = kept;
    g_array_index(self->history, Visit, kept++) = (Visit){ function, 0 };
  }
  g_array_set_size(self->history, kept);
  self->position = position;
  if (kept == 0) {
    const EmberComparison *comparison = self->snapshots->comparison;

    push_visit(self, (Visit){ comparison != NULL && !comparison->is_identical
                                  ? choose_most_changed(comparison)
                                  : ember_snapshot_find_hottest(snapshot, self->snapshots->heat) });
  }
}

static void
ember_selection_finalize(GObject *object)
{
  EmberSelection *self = EMBER_SELECTION(object);

  g_clear_pointer(&self->snapshots, ember_snapshot_set_unref);
  g_array_unref(self->history);
  g_clear_pointer(&self->path, g_array_unref);
  g_free((char *) self->pointed.file);
  G_OBJECT_CLASS(ember_selection_parent_class)->finalize(object);
}

static void
ember_selection_class_init(EmberSelectionClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_selection_finalize;
  changed_signal = g_signal_new("changed", EMBER_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  pointed_signal = g_signal_new("pointed", EMBER_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void
ember_selection_init(EmberSelection *self)
{
  self->history = g_array_new(FALSE, FALSE, sizeof(Visit));
  self->span = EMBER_NO_SPAN;
}

EmberSelection *
ember_selection_new(void)
{
  return g_object_new(EMBER_TYPE_SELECTION, NULL);
}

void
ember_selection_set_snapshots(EmberSelection *self, const EmberSnapshotSet *snapshots)
{
  g_return_if_fail(EMBER_IS_SELECTION(self));

  g_autoptr(EmberSnapshotSet) old = self->snapshots;
  const EmberProfile *old_profile = old != NULL ? old->snapshot->profile : NULL;

  self->snapshots = snapshots != NULL ? ember_snapshot_set_ref(snapshots) : NULL;
  self->span = EMBER_NO_SPAN;
  g_clear_pointer(&self->path, g_array_unref);
  if (snapshots == NULL) {
    g_array_set_size(self->history, 0);
    self->position = 0;
  } else if (!ember_profile_shares_ids(snapshots->snapshot->profile, old_profile)) {
    self->pointed_function = EMBER_NONE;
    carry_history(self, old_profile);
  }
}

guint32
ember_selection_get_function(EmberSelection *self)
{
  g_return_val_if_fail(EMBER_IS_SELECTION(self), EMBER_NONE);

  return get_visit(self).function;
}

void
ember_selection_set_function(EmberSelection *self, guint32 function)
{
  g_return_if_fail(EMBER_IS_SELECTION(self) && self->snapshots != NULL);
  g_return_if_fail(function == EMBER_NONE ||
                   function < self->snapshots->snapshot->profile->n_functions);

  visit(self, (Visit){ function, 0 });
}

const GArray *
ember_selection_get_path(EmberSelection *self)
{
  g_return_val_if_fail(EMBER_IS_SELECTION(self), NULL);

  if (self->path == NULL ||
      g_array_index(self->path, guint32, self->path->len - 1) != get_visit(self).function)
    return NULL;
  return self->path;
}

void
ember_selection_set_path(EmberSelection *self, GArray *path)
{
  g_return_if_fail(EMBER_IS_SELECTION(self) && self->snapshots != NULL && path->len > 0);

  const Visit place = { g_array_index(path, guint32, path->len - 1), 0 };

  g_clear_pointer(&self->path, g_array_unref);
  self->path = g_array_ref(path);
  self->span = EMBER_NO_SPAN;
  visit_anew(self, place);
}

void
ember_selection_reveal(EmberSelection *self, guint32 function, EmberSpanPlace span)
{
  g_return_if_fail(EMBER_IS_SELECTION(self) && self->snapshots != NULL);
  g_return_if_fail(function < self->snapshots->snapshot->profile->n_functions);

  self->span = span;
  self->n_reveals++;
  visit_anew(self, (Visit){ function, 0 });
}

gboolean
ember_selection_take_reveal(EmberSelection *self, guint *n_seen)
{
  g_return_val_if_fail(EMBER_IS_SELECTION(self), FALSE);

  const gboolean is_new = *n_seen != self->n_reveals;

  *n_seen = self->n_reveals;
  return is_new;
}

EmberSpanPlace
ember_selection_get_span(EmberSelection *self)
{
  g_return_val_if_fail(EMBER_IS_SELECTION(self), EMBER_NO_SPAN);

  return self->span;
}

const EmberCycle *
ember_selection_get_cycle(EmberSelection *self)
{
  g_return_val_if_fail(EMBER_IS_SELECTION(self), NULL);

  const EmberSnapshot *snapshot = self->snapshots != NULL ? self->snapshots->snapshot : NULL;
  const guint32 number = get_visit(self).cycle;

  for (guint32 i = 0; snapshot != NULL && number != 0 && i < snapshot->n_cycles; i++)
    if (snapshot->cycles[i].number == number)
      return &snapshot->cycles[i];
  return NULL;
}

void
ember_selection_set_cycle(EmberSelection *self, const EmberCycle *cycle)
{
  g_return_if_fail(EMBER_IS_SELECTION(self) && self->snapshots != NULL && cycle != NULL);

  const EmberCosts *costs = self->snapshots->snapshot->costs;
  guint32 heaviest = cycle->members[0];

  for (guint32 i = 1; i < cycle->n_members; i++)
    if (costs[cycle->members[i]].inclusive > costs[heaviest].inclusive)
      heaviest = cycle->members[i];
  visit(self, (Visit){ heaviest, cycle->number });
}

gboolean
ember_selection_can_go_back(EmberSelection *self)
{
  g_return_val_if_fail(EMBER_IS_SELECTION(self), FALSE);

  return self->position > 0;
}

gboolean
ember_selection_can_go_forward(EmberSelection *self)
{
  g_return_val_if_fail(EMBER_IS_SELECTION(self), FALSE);

  return self->position + 1 < self->history->len;
}

void
ember_selection_go_back(EmberSelection *self)
{
  if (!ember_selection_can_go_back(self))
    return;
  self->position--;
  self->span = EMBER_NO_SPAN;
  g_signal_emit(self, changed_signal, 0);
}

void
ember_selection_go_forward(EmberSelection *self)
{
  if (!ember_selection_can_go_forward(self))
    return;
  self->position++;
  self->span = EMBER_NO_SPAN;
  g_signal_emit(self, changed_signal, 0);
}

const EmberPosition *
ember_selection_get_position(EmberSelection *self)
{
  g_return_val_if_fail(EMBER_IS_SELECTION(self), NULL);

  return self->pointed.file != NULL && self->pointed_function == get_visit(self).function
             ? &self->pointed
             : NULL;
}

void
ember_selection_set_position(EmberSelection *self, const EmberPosition *position)
{
  g_return_if_fail(EMBER_IS_SELECTION(self));

  G_GNUC_UNUSED g_autofree char *old_file = (char *) self->pointed.file;

  self->pointed = (EmberPosition){ g_strdup(position->file), position->line, position->address };
  self->pointed_function = get_visit(self).function;
  g_signal_emit(self, pointed_signal, 0);
}
