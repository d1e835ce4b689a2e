#include "ember-embedded-sources.h"

static gpointer
make_tables(const EmberProfile *profile)
{
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                               (GDestroyNotify) g_hash_table_unref);
}

/* From the path of a recording to its texts. Only a builder adds to it. */
static GHashTable *
get_tables(const EmberProfile *profile)
{
  return (GHashTable *) ember_profile_get_index(profile, "embedded-sources", make_tables,
                                                (GDestroyNotify) g_hash_table_unref);
}

void
ember_builder_embed_sources(EmberBuilder *self, GHashTable *texts)
{
  const EmberProfile *profile = ember_builder_get_profile(self);
  GHashTable *tables = get_tables(profile);

  for (guint32 part = 0; part < profile->n_parts; part++)
    g_hash_table_insert(tables, g_strdup(profile->parts[part].path), g_hash_table_ref(texts));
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
  return g_hash_table_lookup(get_tables(self), self->parts[part].path);
}
