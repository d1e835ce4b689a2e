#include "ember-document-private.h"

static EmberSideId
get_other_side(EmberSideId side)
{
  return side == EMBER_SIDE_BASE ? EMBER_SIDE_CANDIDATE : EMBER_SIDE_BASE;
}

const EmberComparison *
ember_document_get_comparison(EmberDocument *self)
{
  return self->snapshots != NULL ? self->snapshots->comparison : NULL;
}

static void
add_each(EmberInputs *inputs, const char *const *paths, EmberSideId side)
{
  for (; *paths != NULL; paths++)
    ember_inputs_add_run(inputs, (const char *const[]){ *paths, NULL }, side);
}

void
ember_document_open_runs(EmberDocument *self, const char *const *base,
                         const char *const *candidates)
{
  EmberInputs *inputs = ember_inputs_new();

  add_each(inputs, base, EMBER_SIDE_BASE);
  add_each(inputs, candidates, EMBER_SIDE_CANDIDATE);
  ember_document_start_over(self, inputs);
}

void
ember_document_add_runs(EmberDocument *self, const char *const *paths, EmberSideId side)
{
  EmberInputs *inputs = ember_document_edit_inputs(self);

  if (inputs->runs->len == 1)
    ember_inputs_get_run(inputs, 0)->side = get_other_side(side);
  add_each(inputs, paths, side);
  ember_document_load(self, inputs);
}

static EmberInputs *
keep_last_candidate(EmberDocument *self)
{
  EmberInputs *inputs = ember_document_edit_inputs(self);

  if (inputs->runs->len > 1) {
    const guint kept = ember_inputs_find_last_candidate(inputs);

    g_array_set_size(inputs->runs, kept + 1);
    g_array_remove_range(inputs->runs, 0, kept);
  }
  return inputs;
}

void
ember_document_add_next_run(EmberDocument *self, const char *path)
{
  EmberInputs *inputs = keep_last_candidate(self);

  if (inputs->runs->len > 0)
    ember_inputs_get_run(inputs, 0)->side = EMBER_SIDE_BASE;
  add_each(inputs, (const char *const[]){ path, NULL }, EMBER_SIDE_CANDIDATE);
  ember_document_load(self, inputs);
}

guint
ember_document_count_runs(EmberDocument *self)
{
  return self->snapshots != NULL ? self->inputs->runs->len : 0;
}

const EmberRun *
ember_document_get_run(EmberDocument *self, guint index)
{
  g_return_val_if_fail(index < ember_document_count_runs(self), NULL);

  return ember_inputs_get_run(self->inputs, index);
}

void
ember_document_remove_run(EmberDocument *self, guint index)
{
  g_autoptr(EmberInputs) inputs = NULL;
  guint found;

  g_return_if_fail(index < ember_document_count_runs(self));

  inputs = ember_document_edit_inputs(self);
  found = ember_inputs_find_run(inputs, ember_document_get_run(self, index)->serial);
  if (found == EMBER_NONE || inputs->runs->len == 1)
    return;
  g_array_remove_index(inputs->runs, found);
  ember_document_load(self, g_steal_pointer(&inputs));
}

/* A name and a side need no loading, so they change at once: on show, and in what is on its way. */
static void
label_run(EmberDocument *self, guint index, const char *name, EmberSideId side)
{
  EmberInputs *const all[] = { self->inputs, self->wanted };
  const guint serial = ember_document_get_run(self, index)->serial;
  g_autofree char *kept_name = g_strdup(name);

  for (guint i = 0; i < G_N_ELEMENTS(all); i++) {
    const guint found = all[i] != NULL ? ember_inputs_find_run(all[i], serial) : EMBER_NONE;
    EmberRun *run;

    if (found == EMBER_NONE)
      continue;
    run = ember_inputs_get_run(all[i], found);
    g_free(run->name);
    run->name = g_strdup(kept_name);
    run->side = side;
  }
}

void
ember_document_rename_run(EmberDocument *self, guint index, const char *name)
{
  g_return_if_fail(index < ember_document_count_runs(self));

  label_run(self, index, name, ember_document_get_run(self, index)->side);
  ember_document_emit(self, EMBER_CHANGED_QUERY | EMBER_CHANGED_DISPLAY);
}

void
ember_document_set_run_side(EmberDocument *self, guint index, EmberSideId side)
{
  g_return_if_fail(index < ember_document_count_runs(self));

  if (ember_document_get_run(self, index)->side == side)
    return;
  label_run(self, index, ember_document_get_run(self, index)->name, side);
  ember_document_query_edited(self);
}

void
ember_document_pin_baseline(EmberDocument *self, const guint8 *parts, gint64 from, gint64 to)
{
  EmberQuery *pinned;

  g_return_if_fail(ember_document_count_runs(self) == 1);

  pinned = ember_query_copy(self->query);
  if (parts != NULL)
    memcpy(pinned->active_parts, parts, pinned->profile->n_parts);
  pinned->time_from = from;
  pinned->time_to = to;
  g_clear_pointer(&self->pinned, ember_query_free);
  self->pinned = pinned;
  ember_document_query_edited(self);
}

const EmberQuery *
ember_document_get_pinned_baseline(EmberDocument *self)
{
  return self->pinned;
}

static void
swap_with_pinned(EmberDocument *self)
{
  g_autoptr(EmberQuery) was_pinned = self->pinned;

  self->pinned = ember_query_copy(self->query);
  memcpy(self->query->active_parts, was_pinned->active_parts, was_pinned->profile->n_parts);
  self->query->time_from = was_pinned->time_from;
  self->query->time_to = was_pinned->time_to;
}

void
ember_document_swap_sides(EmberDocument *self)
{
  if (!ember_document_is_comparing(self))
    return;
  if (self->pinned != NULL) {
    swap_with_pinned(self);
  } else {
    for (guint i = 0; i < ember_document_count_runs(self); i++) {
      const EmberRun *run = ember_document_get_run(self, i);

      label_run(self, i, run->name, get_other_side(run->side));
    }
  }
  ember_document_query_edited(self);
}

void
ember_document_stop_comparing(EmberDocument *self)
{
  if (self->pinned != NULL) {
    g_clear_pointer(&self->pinned, ember_query_free);
    ember_document_query_edited(self);
  } else if (ember_document_count_runs(self) > 1) {
    ember_document_load(self, keep_last_candidate(self));
  }
}

gboolean
ember_document_is_comparing(EmberDocument *self)
{
  return self->pinned != NULL || ember_document_count_runs(self) > 1;
}
