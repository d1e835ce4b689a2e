#include "ember-gathering.h"

#include "ember-copies.h"
#include "ember-formats.h"
#include "ember-merge.h"

#include <glib/gi18n.h>

struct _EmberGathering {
  char *path;
  EmberFileSetKind kind;
  EmberCopies *copies; /* NULL for a single file or a family */

  EmberBuilder *builder;
  /* Notes and logs whose lines end in numbers read as folded stacks of one frame. They wait here,
   * and are left out if there are profiles of another format. */
  EmberBuilder *lists;
  guint n_files;
  guint n_callgrind_files;
  gboolean has_other_format;
  GPtrArray *failures;
  GError *unsupported; /* the first file in a format that is known but not read */
};

EmberGathering *
ember_gathering_new(const char *path, EmberFileSetKind kind)
{
  EmberGathering *self = g_new0(EmberGathering, 1);

  self->path = g_strdup(path);
  self->kind = kind;
  self->failures = g_ptr_array_new_with_free_func((GDestroyNotify) g_error_free);
  if (kind == EMBER_FILES_FOLDER || kind == EMBER_FILES_ARCHIVE)
    self->copies = ember_copies_new();
  return self;
}

static void
forget_files(EmberGathering *self)
{
  g_clear_pointer(&self->builder, ember_builder_free);
  g_clear_pointer(&self->lists, ember_builder_free);
  g_ptr_array_set_size(self->failures, 0);
  self->n_files = self->n_callgrind_files = 0;
}

void
ember_gathering_free(EmberGathering *self)
{
  forget_files(self);
  g_clear_pointer(&self->copies, ember_copies_free);
  g_clear_error(&self->unsupported);
  g_ptr_array_unref(self->failures);
  g_free(self->path);
  g_free(self);
}

void
ember_join_builders(EmberBuilder **into, EmberBuilder *builder)
{
  if (*into == NULL)
    *into = builder;
  else
    ember_builder_absorb(*into, builder, EMBER_PARTS_APART);
}

static gboolean
has_callers(const EmberProfile *profile)
{
  for (guint32 node = 1; node < profile->nodes.length; node++) {
    if (profile->nodes.nodes[node].parent != EMBER_ROOT)
      return TRUE;
  }
  return FALSE;
}

static void
settle_lists(EmberGathering *self)
{
  if (self->lists != NULL && !self->has_other_format)
    ember_join_builders(&self->builder, g_steal_pointer(&self->lists));
  else if (self->lists != NULL)
    g_debug("%s: left out text that is only names and counts", self->path);
  g_clear_pointer(&self->lists, ember_builder_free);
}

void
ember_gathering_add(EmberGathering *self, const char *path, EmberBuilder *builder)
{
  const EmberProfile *profile = ember_builder_get_profile(builder);
  const gboolean is_folded = g_strcmp0(profile->reader, "folded") == 0;

  if (is_folded && !has_callers(profile) && !g_str_has_suffix(path, ".folded")) {
    ember_join_builders(&self->lists, builder);
    return;
  }
  self->n_files++;
  self->n_callgrind_files += g_str_equal(profile->format, "callgrind");
  self->has_other_format |= !is_folded;
  if (self->copies != NULL)
    ember_copies_add(self->copies, path, profile);
  settle_lists(self);
  ember_join_builders(&self->builder, builder);
}

gboolean
ember_gathering_add_failure(EmberGathering *self, GError *failure, GError **error)
{
  if (self->kind == EMBER_FILES_SINGLE ||
      g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
      g_error_matches(failure, EMBER_ERROR, EMBER_ERROR_LIMIT) ||
      g_error_matches(failure, EMBER_ERROR, EMBER_ERROR_OVERFLOW) ||
      g_error_matches(failure, EMBER_ERROR, EMBER_ERROR_USAGE)) {
    g_propagate_error(error, failure);
    return FALSE;
  }
  g_debug("skipped %s", failure->message);
  /* An empty member, or a file that was never meant as a profile, needs no mention. */
  if (g_error_matches(failure, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED) && self->unsupported == NULL)
    self->unsupported = failure;
  else if (g_error_matches(failure, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED) ||
           g_error_matches(failure, EMBER_ERROR, EMBER_ERROR_EMPTY) ||
           g_error_matches(failure, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT))
    g_error_free(failure);
  else
    g_ptr_array_add(self->failures, failure);
  return TRUE;
}

gsize
ember_gathering_get_size(const EmberGathering *self)
{
  return (self->builder != NULL ? ember_builder_get_size(self->builder) : 0) +
         (self->lists != NULL ? ember_builder_get_size(self->lists) : 0);
}

gboolean
ember_gathering_restart_without_copies(EmberGathering *self)
{
  if (self->copies == NULL || !ember_copies_find(self->copies))
    return FALSE;
  forget_files(self);
  return TRUE;
}

gboolean
ember_gathering_wants(const EmberGathering *self, const char *path)
{
  return self->copies == NULL || !ember_copies_contain(self->copies, path);
}

gboolean
ember_event_has_cost(const EmberProfile *profile, guint32 event)
{
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *tables[] = { &profile->parts[part].samples, &profile->parts[part].self_costs };

    for (gsize table = 0; table < G_N_ELEMENTS(tables); table++) {
      const gint64 *costs = ember_rows_get_costs(tables[table], event);

      for (guint32 row = 0; costs != NULL && row < tables[table]->length; row++) {
        if (costs[row] != 0)
          return TRUE;
      }
    }
  }
  return FALSE;
}

static gboolean
require_cost(const EmberProfile *profile, const char *name, GError **error)
{
  const EmberFormat *format = ember_formats_find(profile->format);
  g_autoptr(GString) message = NULL;

  for (guint32 event = 0; event < profile->n_events; event++) {
    if (ember_event_has_cost(profile, event))
      return TRUE;
  }
  message = g_string_new(NULL);
  /* Translators: a file name, then the name of a format, such as "Callgrind". */
  g_string_printf(message, _("%s: it seems to be a profile (%s), but it holds no cost at all."),
                  name, format != NULL ? _(format->title) : profile->format);
  for (guint i = 0; i < profile->warnings->len; i++)
    g_string_append_printf(message, "\n%s", (const char *) g_ptr_array_index(profile->warnings, i));
  if (profile->warnings->len == 0)
    g_string_append_printf(message, " %s",
                           _("The run may have been too short, or stopped before it was written."));
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_EMPTY, message->str);
  return FALSE;
}

static void
refuse(const EmberGathering *self, const char *name, GError **error)
{
  g_autofree char *hint = self->unsupported != NULL
                              ? g_strconcat("\n", self->unsupported->message, NULL)
                              : g_strdup("");

  if (self->failures->len > 0)
    g_propagate_error(error, g_error_copy(g_ptr_array_index(self->failures, 0)));
  else if (self->kind == EMBER_FILES_FOLDER)
    /* Translators: a name, and possibly another line that says why a file cannot be read. */
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_EMPTY,
                _("%s: this folder holds no profile that can be read.%s"), name, hint);
  else if (self->kind == EMBER_FILES_ARCHIVE)
    /* Translators: a name, and possibly another line that says why a file cannot be read. */
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_EMPTY,
                _("%s: this archive holds no profile that can be read.%s"), name, hint);
  else
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_EMPTY,
                _("%s: it is empty, as are the other files of its run. The profiler may still be "
                  "running."),
                name);
}

static int
compare_paths(gconstpointer a, gconstpointer b, gpointer unused)
{
  return strverscmp(((const EmberPartInfo *) a)->path, ((const EmberPartInfo *) b)->path);
}

EmberBuilder *
ember_gathering_finish(EmberGathering *self, GError **error)
{
  g_autofree char *name = ember_describe_path(self->path);
  EmberProfile *profile;

  settle_lists(self);
  if (self->builder == NULL) {
    refuse(self, name, error);
    return NULL;
  }
  profile = ember_builder_get_profile(self->builder);
  for (guint i = 0; i < self->failures->len; i++) {
    const GError *failure = g_ptr_array_index(self->failures, i);
    /* Translators: an error message that begins with the name of a file. */
    g_autofree char *warning = g_strdup_printf(_("%s (the file was skipped)"), failure->message);

    ember_builder_add_damage(self->builder, warning);
  }
  if (self->copies != NULL)
    ember_copies_report(self->copies, self->builder);
  for (guint32 part = 0; part < profile->n_parts; part++)
    profile->parts[part].is_damaged |= profile->damage->len > 0;

  /* An archive keeps its files in any order. */
  if (self->kind == EMBER_FILES_ARCHIVE && profile->n_parts > 1)
    g_qsort_with_data(profile->parts, (int) profile->n_parts, sizeof *profile->parts, compare_paths,
                      NULL);
  if (self->n_files > 1 && self->n_callgrind_files == self->n_files)
    ember_builder_sort_parts(self->builder);
  return require_cost(profile, name, error) ? g_steal_pointer(&self->builder) : NULL;
}
