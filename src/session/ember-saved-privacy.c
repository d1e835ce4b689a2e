#include "ember-saved-privacy.h"

#include "ember-redaction.h"

/* Words as short as this are in many texts by chance. */
#define MIN_ARGUMENTS_LENGTH 5U

typedef struct {
  EmberProfile *profile;
  const char *arguments; /* of its command, or NULL */
  GHashTable *known;     /* details, to what is left of them */
} Details;

/* Tracers note a command line among the arguments of a span or a mark, under names that end so. */
static gboolean
holds_command(const Details *self, const char *line)
{
  static const char *const endings[] = { "cmd",          "cmdline",     "cmd_line",
                                         "command",      "commandline", "command_line",
                                         "command-line", "argv",        "args" };
  g_autofree char *key = g_ascii_strdown(line, (gssize) strcspn(line, ":["));

  for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
    if (g_str_has_suffix(key, endings[i]))
      return TRUE;
  }
  return self->arguments != NULL && strstr(line, self->arguments) != NULL;
}

static const char *
redact_details(const Details *self, const char *details)
{
  const char *known = details != NULL ? g_hash_table_lookup(self->known, details) : NULL;

  if (details == NULL || known != NULL)
    return known;

  g_auto(GStrv) lines = g_strsplit(details, "\n", -1);
  g_autoptr(GString) kept = g_string_new(NULL);

  for (GStrv line = lines; *line != NULL; line++) {
    if (!holds_command(self, *line))
      g_string_append(g_string_append(kept, *line), "\n");
  }
  known =
      ember_strings_intern(self->profile->strings, (EmberText){ kept->str, MAX(kept->len, 1) - 1 });
  g_hash_table_insert(self->known, (gpointer) details, (gpointer) known);
  return known;
}

static void
redact_all_details(EmberProfile *profile)
{
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  const char *blank = strchr(profile->command, ' ');
  const Details self = {
    profile,
    blank != NULL && strlen(blank + 1) >= MIN_ARGUMENTS_LENGTH ? blank + 1 : NULL,
    known,
  };

  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *rows = &profile->parts[part].samples;

    for (guint32 row = 0; rows->details != NULL && row < rows->length; row++)
      rows->details[row] = redact_details(&self, rows->details[row]);
  }
  for (guint32 i = 0; i < profile->n_series; i++) {
    const EmberTimeSeries *series = &profile->series[i];

    for (guint32 at = 0; series->marks != NULL && at < series->length; at++) {
      EmberMark *mark = &series->marks[at];

      mark->details = redact_details(&self, mark->details);
      if (self.arguments != NULL && strstr(mark->name, self.arguments) != NULL)
        mark->name = ember_profile_get_program(profile);
    }
  }
}

static void
note_name(const EmberProfile *profile, const char *name, GHashTable *names)
{
  const char *redacted = ember_profile_redact_name(profile, name);

  if (redacted != name)
    g_hash_table_insert(names, g_strdup(name), g_strdup(redacted));
}

void
ember_redact_saved_profile(EmberProfile *profile, GHashTable *names)
{
  for (guint32 part = 0; part < profile->n_parts; part++) {
    note_name(profile, profile->parts[part].name, names);
    note_name(profile, profile->parts[part].process_name, names);
    note_name(profile, profile->parts[part].thread_name, names);
  }
  for (guint32 id = 0; id < profile->n_functions; id++)
    note_name(profile, profile->functions[id].name, names);
  for (guint32 i = 0; i < profile->n_series; i++) {
    note_name(profile, profile->series[i].owner, names);
    profile->series[i].owner = ember_profile_redact_name(profile, profile->series[i].owner);
  }
  redact_all_details(profile);
  ember_profile_redact(profile);
}

/* NOLINTBEGIN(misc-no-recursion): GVariant limits the depth of a value. */
GVariant *
ember_redact_variant(GVariant *value, GHashTable *names)
{
  const char *redacted = g_variant_is_of_type(value, G_VARIANT_TYPE_STRING)
                             ? g_hash_table_lookup(names, g_variant_get_string(value, NULL))
                             : NULL;
  GVariantBuilder copy;

  if (redacted != NULL)
    return g_variant_ref_sink(g_variant_new_string(redacted));
  if (!g_variant_is_container(value) || g_hash_table_size(names) == 0)
    return g_variant_ref(value);
  g_variant_builder_init(&copy, g_variant_get_type(value));
  for (gsize i = 0; i < g_variant_n_children(value); i++) {
    g_autoptr(GVariant) child = g_variant_get_child_value(value, i);
    g_autoptr(GVariant) redacted_child = ember_redact_variant(child, names);

    g_variant_builder_add_value(&copy, redacted_child);
  }
  return g_variant_ref_sink(g_variant_builder_end(&copy));
}
/* NOLINTEND(misc-no-recursion) */
