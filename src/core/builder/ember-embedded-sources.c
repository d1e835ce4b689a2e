#include "ember-embedded-sources.h"

static gpointer
make_tables(const EmberProfile *profile)
{
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                               (GDestroyNotify) g_hash_table_unref);
}

/* From the key of a recording to its texts. Only a builder adds to it. */
static GHashTable *
get_tables(const EmberProfile *profile)
{
  return (GHashTable *) ember_profile_get_index(profile, "embedded-sources", make_tables,
                                                (GDestroyNotify) g_hash_table_unref);
}

/* A saved run may have come from the very path that a newer run has now. */
static char *
make_key(const EmberPartInfo *part)
{
  return g_strdup_printf("%u %s", part->run, part->path);
}

void
ember_builder_embed_part_sources(EmberBuilder *self, guint32 part, GHashTable *texts)
{
  const EmberProfile *profile = ember_builder_get_profile(self);
  g_autofree char *key = make_key(&profile->parts[part]);

  if (texts != NULL)
    g_hash_table_insert(get_tables(profile), g_steal_pointer(&key), g_hash_table_ref(texts));
  else
    g_hash_table_remove(get_tables(profile), key);
}

void
ember_builder_embed_sources(EmberBuilder *self, GHashTable *texts)
{
  for (guint32 part = 0; part < ember_builder_get_profile(self)->n_parts; part++)
    ember_builder_embed_part_sources(self, part, texts);
}

void
ember_builder_copy_embedded_sources(EmberBuilder *self, const EmberProfile *source)
{
  GHashTableIter iter;
  gpointer path;
  gpointer texts;

  g_hash_table_iter_init(&iter, get_tables(source));
  while (g_hash_table_iter_next(&iter, &path, &texts))
    g_hash_table_insert(get_tables(ember_builder_get_profile(self)), g_strdup(path),
                        g_hash_table_ref(texts));
}

GHashTable *
ember_profile_get_embedded_sources(const EmberProfile *self, guint32 part)
{
  g_autofree char *key = make_key(&self->parts[part]);

  return g_hash_table_lookup(get_tables(self), key);
}
