#include "ember-scope.h"

/* Finds the parts of one profile. It is built once for each, as a profile can have many. */
typedef struct {
  EmberPartSwitch *keys; /* by part; they borrow the profile's strings */
  GHashTable *by_name;
  GHashTable *by_numbers;
} PartIndex;

static guint
hash_name(gconstpointer data)
{
  const EmberPartSwitch *key = data;

  return (g_str_hash(key->path) * 31 + g_str_hash(key->name)) * 31 + key->namesakes_before;
}

static gboolean
have_same_name(gconstpointer left, gconstpointer right)
{
  const EmberPartSwitch *a = left;
  const EmberPartSwitch *b = right;

  return a->namesakes_before == b->namesakes_before && g_str_equal(a->name, b->name) &&
         g_str_equal(a->path, b->path);
}

static guint
hash_numbers(gconstpointer data)
{
  const EmberPartSwitch *key = data;

  return ((g_str_hash(key->path) * 31 + (guint) key->pid) * 31 + (guint) key->thread) * 31 +
         (guint) key->dump;
}

static gboolean
have_same_numbers(gconstpointer left, gconstpointer right)
{
  const EmberPartSwitch *a = left;
  const EmberPartSwitch *b = right;

  return a->pid == b->pid && a->thread == b->thread && a->dump == b->dump &&
         g_str_equal(a->path, b->path);
}

static gpointer
build_index(const EmberProfile *profile)
{
  PartIndex *index = g_new(PartIndex, 1);
  g_autofree guint *n_namesakes = g_new0(guint, profile->n_parts); /* by the first of them */

  index->keys = g_new(EmberPartSwitch, profile->n_parts);
  index->by_name = g_hash_table_new(hash_name, have_same_name);
  index->by_numbers = g_hash_table_new(hash_numbers, have_same_numbers);
  for (guint32 i = 0; i < profile->n_parts; i++) {
    const EmberPartInfo *part = &profile->parts[i];
    EmberPartSwitch *key = &index->keys[i];
    const EmberPartSwitch *first;

    *key = (EmberPartSwitch){ .path = (char *) part->path,
                              .name = (char *) part->name,
                              .pid = part->pid,
                              .thread = part->thread,
                              .dump = part->dump };
    first = g_hash_table_lookup(index->by_name, key);
    if (first != NULL)
      key->namesakes_before = ++n_namesakes[first - index->keys];
    g_hash_table_add(index->by_name, key);
    if ((key->pid != 0 || key->thread != 0 || key->dump != 0) &&
        !g_hash_table_contains(index->by_numbers, key))
      g_hash_table_add(index->by_numbers, key);
  }
  return index;
}

static void
free_index(gpointer data)
{
  PartIndex *index = data;

  g_hash_table_unref(index->by_name);
  g_hash_table_unref(index->by_numbers);
  g_free(index->keys);
  g_free(index);
}

static const PartIndex *
get_index(const EmberProfile *profile)
{
  return ember_profile_get_index(profile, "part-keys", build_index, free_index);
}

void
ember_scope_clear(EmberScope *self)
{
  g_clear_pointer(&self->parts, g_free);
  g_clear_pointer(&self->switches, g_array_unref);
}

void
ember_scope_copy_parts(EmberScope *self, const EmberScope *other)
{
  g_return_if_fail(self != other);

  ember_scope_clear(self);
  self->parts = g_strdup(other->parts);
  self->switches = other->switches != NULL ? g_array_ref(other->switches) : NULL;
}

gboolean
ember_scope_parts_equal(const EmberScope *a, const EmberScope *b)
{
  if (g_strcmp0(a->parts, b->parts) != 0)
    return FALSE;
  if (a->switches == b->switches)
    return TRUE;
  if (a->switches == NULL || b->switches == NULL || a->switches->len != b->switches->len)
    return FALSE;
  for (guint i = 0; i < a->switches->len; i++) {
    const EmberPartSwitch *one = &g_array_index(a->switches, EmberPartSwitch, i);
    const EmberPartSwitch *other = &g_array_index(b->switches, EmberPartSwitch, i);

    if (one->active != other->active || !have_same_name(one, other) ||
        !have_same_numbers(one, other))
      return FALSE;
  }
  return TRUE;
}

static void
clear_switch(gpointer data)
{
  EmberPartSwitch *self = data;

  g_free(self->path);
  g_free(self->name);
}

void
ember_scope_add_switch(EmberScope *self, const EmberPartSwitch *part)
{
  EmberPartSwitch copy = *part;

  if (self->switches == NULL) {
    self->switches = g_array_new(FALSE, FALSE, sizeof(EmberPartSwitch));
    g_array_set_clear_func(self->switches, clear_switch);
  }
  copy.path = g_strdup(part->path);
  copy.name = g_strdup(part->name);
  g_array_append_val(self->switches, copy);
}

void
ember_scope_choose_parts(EmberScope *self, const EmberProfile *profile, const guint8 *active)
{
  const PartIndex *index = get_index(profile);

  ember_scope_clear(self);
  for (guint32 i = 0; i < profile->n_parts; i++) {
    EmberPartSwitch made = index->keys[i];

    made.active = active[i] != 0;
    if (made.active != !profile->parts[i].starts_inactive)
      ember_scope_add_switch(self, &made);
  }
}

gboolean
ember_scope_mark_parts(const EmberScope *self, const EmberProfile *profile, guint32 first,
                       guint32 n_parts, guint8 *active, GError **error)
{
  g_return_val_if_fail(first + n_parts <= profile->n_parts, FALSE);

  if (self->parts != NULL)
    return ember_parts_parse(profile->parts + first, n_parts, self->parts, active + first, error);
  for (guint32 i = first; i < first + n_parts; i++)
    active[i] = !profile->parts[i].starts_inactive;
  return TRUE;
}

void
ember_scope_apply_switches(const EmberScope *self, const EmberProfile *profile, guint8 *active)
{
  const PartIndex *index = self->switches != NULL ? get_index(profile) : NULL;

  for (guint i = 0; index != NULL && i < self->switches->len; i++) {
    const EmberPartSwitch *wanted = &g_array_index(self->switches, EmberPartSwitch, i);
    const EmberPartSwitch *found = g_hash_table_lookup(index->by_name, wanted);

    if (found == NULL)
      found = g_hash_table_lookup(index->by_numbers, wanted);
    if (found != NULL)
      active[found - index->keys] = wanted->active != FALSE;
  }
}
