#include "ember-profile-private.h"

#include "ember-cost-lines.h"

EmberProfile *
ember_profile_new(void)
{
  EmberProfile *self = g_atomic_rc_box_new0(EmberProfile);

  self->strings = ember_strings_new();
  self->format = self->command = self->producer =
      ember_strings_intern(self->strings, EMBER_TEXT(""));
  self->notes = g_array_new(FALSE, FALSE, sizeof(EmberNote));
  self->formulas = g_array_new(FALSE, FALSE, sizeof(EmberFormula));
  self->paths = g_ptr_array_new_with_free_func(g_free);
  self->warnings = g_ptr_array_new_with_free_func(g_free);
  self->damage = g_ptr_array_new_with_free_func(g_free);
  self->start_time = self->end_time = EMBER_NO_TIME;
  ember_paths_init(&self->nodes);
  g_rec_mutex_init(&self->cache_lock);
  return self;
}

void
ember_part_clear(EmberPartInfo *part)
{
  for (guint table = 0; table < EMBER_N_PART_TABLES; table++)
    ember_rows_clear(ember_part_get_table(part, table));
  g_clear_pointer(&part->cost_lines, ember_cost_lines_free);
  g_clear_pointer(&part->location_costs, g_free);
  g_clear_pointer(&part->totals, g_free);
  g_clear_pointer(&part->objects, g_array_unref);
}

/* All else belongs to its base. */
static void
clear_completed(EmberProfile *self)
{
  for (guint32 part = 0; part < self->n_parts; part++)
    ember_cost_lines_free(self->parts[part].cost_lines);
  g_free(self->parts);
  g_free(self->functions);
  g_ptr_array_unref(self->warnings);
  g_ptr_array_unref(self->damage);
  ember_strings_free(self->strings);
  ember_profile_unref(self->base);
}

static void
clear_profile(gpointer data)
{
  EmberProfile *self = data;

  if (self->base != NULL) {
    clear_completed(self);
    return;
  }
  g_datalist_clear(&self->cache);
  g_rec_mutex_clear(&self->cache_lock);
  for (guint32 part = 0; part < self->n_parts; part++)
    ember_part_clear(&self->parts[part]);
  g_free(self->parts);
  for (guint32 i = 0; i < self->n_series; i++)
    ember_series_clear(&self->series[i]);
  g_free(self->series);
  g_free(self->events);
  g_free(self->magnitudes);
  g_free(self->functions);
  g_free(self->locations);
  g_free(self->edges);
  ember_paths_clear(&self->nodes);
  g_array_unref(self->notes);
  g_array_unref(self->formulas);
  g_ptr_array_unref(self->paths);
  g_ptr_array_unref(self->warnings);
  g_ptr_array_unref(self->damage);
  ember_strings_free(self->strings);
}

EmberProfile *
ember_profile_ref(const EmberProfile *self)
{
  return g_atomic_rc_box_acquire((EmberProfile *) self);
}

void
ember_profile_unref(EmberProfile *self)
{
  g_atomic_rc_box_release_full(self, clear_profile);
}

static const EmberProfile *
get_origin(const EmberProfile *self)
{
  return self->base != NULL ? self->base : self;
}

gboolean
ember_profile_shares_ids(const EmberProfile *self, const EmberProfile *other)
{
  return self != NULL && other != NULL && get_origin(self) == get_origin(other);
}

guint32
ember_profile_find_event(const EmberProfile *self, const char *name)
{
  for (guint32 event = 0; event < self->n_events; event++) {
    if (g_str_equal(self->events[event].name, name))
      return event;
  }
  return EMBER_NONE;
}

guint32
ember_profile_find_function(const EmberProfile *self, const EmberFunctionInfo *like)
{
  guint32 found = EMBER_NONE;

  for (guint32 id = 0; id < self->n_functions; id++) {
    const EmberFunctionInfo *function = &self->functions[id];

    if (!g_str_equal(function->name, like->name) || !g_str_equal(function->file, like->file) ||
        !g_str_equal(function->object, like->object))
      continue;
    if (function->line == like->line && function->column == like->column)
      return id;
    found = MIN(found, id);
  }
  return found;
}

gconstpointer
ember_profile_get_index(const EmberProfile *self, const char *name,
                        gpointer (*build)(const EmberProfile *profile), GDestroyNotify destroy)
{
  EmberProfile *shared = (EmberProfile *) get_origin(self);
  gpointer index = g_datalist_get_data(&shared->cache, name);

  /* A data list has its own lock, so painting never waits while another index is built. */
  if (index != NULL)
    return index;
  g_rec_mutex_lock(&shared->cache_lock);
  index = g_datalist_get_data(&shared->cache, name);
  if (index == NULL) {
    index = build(shared);
    g_datalist_set_data_full(&shared->cache, name, index, destroy);
  }
  g_rec_mutex_unlock(&shared->cache_lock);
  return index;
}
