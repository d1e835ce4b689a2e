#include "ember-writer.h"

#include "ember-save.h"

#include <glib/gi18n.h>

#define BATCH_BYTES (64U << 10)
/* The higher levels take several times as long for a few per cent. */
#define GZIP_LEVEL 3

EmberKeep
ember_writer_get_keep(const EmberWriter *self)
{
  /* Where a function starts in its file is known from its lines. */
  const EmberHolds by_position = EMBER_HOLDS_FILES | EMBER_HOLDS_LINES | EMBER_HOLDS_ADDRESSES;

  return (self->holds & EMBER_HOLDS_TIMES ? EMBER_KEEP_TIMES : 0) |
         (self->holds & by_position ? EMBER_KEEP_POSITIONS : 0);
}

static gboolean
has_negative_cost(const EmberRows *rows, guint32 event)
{
  const gint64 *costs = ember_rows_get_costs(rows, event);

  for (guint32 row = 0; costs != NULL && row < rows->length; row++) {
    if (costs[row] < 0)
      return TRUE;
  }
  return FALSE;
}

static EmberHolds
survey_events(const EmberProfile *profile)
{
  EmberHolds found = profile->n_events > 1 ? EMBER_HOLDS_EVENTS : 0;

  for (guint32 event = 0; event < profile->n_events; event++) {
    const char *unit = profile->events[event].unit;

    if (g_str_equal(unit, EMBER_UNIT_NANOSECONDS) || g_str_equal(unit, EMBER_UNIT_BYTES))
      found |= EMBER_HOLDS_UNITS;
    if (profile->events[event].scale > 0)
      found |= EMBER_HOLDS_FRACTIONS;
    for (guint32 part = 0; part < profile->n_parts; part++) {
      if (has_negative_cost(&profile->parts[part].samples, event) ||
          has_negative_cost(&profile->parts[part].self_costs, event))
        found |= EMBER_HOLDS_NEGATIVE_COSTS;
    }
  }
  return found;
}

/* What a format would have to hold to lose nothing of @profile. */
static EmberHolds
survey(const EmberProfile *profile)
{
  static const struct {
    EmberFeatures feature;
    EmberHolds holds;
  } by_feature[] = {
    { EMBER_HAS_STACKS, EMBER_HOLDS_STACKS },
    { EMBER_HAS_TIMES | EMBER_CAME_WITH_TIMES, EMBER_HOLDS_TIMES },
    { EMBER_HAS_CALL_COUNTS, EMBER_HOLDS_CALL_COUNTS },
    { EMBER_HAS_LINES, EMBER_HOLDS_LINES },
    { EMBER_HAS_ADDRESSES, EMBER_HOLDS_ADDRESSES },
    { EMBER_HAS_JUMPS, EMBER_HOLDS_JUMPS },
  };
  EmberHolds found = survey_events(profile) | (profile->n_parts > 1 ? EMBER_HOLDS_PARTS : 0);

  for (gsize i = 0; i < G_N_ELEMENTS(by_feature); i++) {
    if (profile->features & by_feature[i].feature)
      found |= by_feature[i].holds;
  }
  for (guint32 function = 0; function < profile->n_functions; function++) {
    if (profile->functions[function].file[0] != '\0')
      found |= EMBER_HOLDS_FILES;
    if (profile->functions[function].object[0] != '\0')
      found |= EMBER_HOLDS_OBJECTS;
  }
  return found;
}

static gboolean
has_namesakes(const EmberProfile *profile)
{
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (guint32 id = 0; id < profile->n_functions; id++) {
    const EmberFunctionInfo *function = &profile->functions[id];

    if ((function->flags & EMBER_FUNCTION_BY_POSITION) != 0 &&
        !g_hash_table_add(seen, g_strjoin("\n", function->name, function->file, NULL)))
      return TRUE;
  }
  return FALSE;
}

GStrv
ember_writer_list_losses(const EmberWriter *self, const EmberProfile *source)
{
  static const struct {
    EmberHolds missing;
    const char *sentence;
  } losses[] = {
    { EMBER_HOLDS_EVENTS, N_("Only the chosen event is written.") },
    { EMBER_HOLDS_UNITS, N_("The unit is left out.") },
    { EMBER_HOLDS_PARTS, N_("The parts are added together.") },
    { EMBER_HOLDS_STACKS, N_("Stacks are reduced to pairs of caller and callee.") },
    { EMBER_HOLDS_TIMES, N_("The times of samples and spans are left out.") },
    { EMBER_HOLDS_CALL_COUNTS, N_("Call counts are left out.") },
    { EMBER_HOLDS_FILES, N_("File names are left out, so functions that differ only in them "
                            "become one.") },
    { EMBER_HOLDS_OBJECTS, N_("Object names are left out, so functions that differ only in them "
                              "become one.") },
    { EMBER_HOLDS_LINES, N_("Costs by source line are left out.") },
    { EMBER_HOLDS_ADDRESSES, N_("Costs by address are left out.") },
    { EMBER_HOLDS_JUMPS, N_("Jumps are left out.") },
    { EMBER_HOLDS_FRACTIONS, N_("Costs are rounded to whole numbers.") },
    { EMBER_HOLDS_NEGATIVE_COSTS, N_("Negative costs are left out.") },
  };
  /* A graph's positions are not loaded for a format that has no use for them, so whether there were
   * any is unknown. That file names are left out says as much. */
  const EmberHolds unknown =
      (source->features & EMBER_HAS_GRAPH) && !(ember_writer_get_keep(self) & EMBER_KEEP_POSITIONS)
          ? EMBER_HOLDS_LINES | EMBER_HOLDS_ADDRESSES | EMBER_HOLDS_JUMPS
          : 0;
  const EmberHolds lost = survey(source) & ~self->holds & ~unknown;
  g_autoptr(GStrvBuilder) sentences = g_strv_builder_new();

  if (self->needs_stacks && (source->features & EMBER_HAS_GRAPH))
    g_strv_builder_add(sentences, _("The profile has only calls, so its stacks are estimated."));
  for (gsize i = 0; i < G_N_ELEMENTS(losses); i++) {
    if (lost & losses[i].missing)
      g_strv_builder_add(sentences, _(losses[i].sentence));
  }
  if (self->joins_namesakes && has_namesakes(source))
    g_strv_builder_add(sentences, _("Functions of one name in one file become one."));
  return g_strv_builder_end(sentences);
}

static gboolean
pass_on(EmberWriting *self)
{
  if (self->error == NULL && !g_cancellable_set_error_if_cancelled(self->cancellable, &self->error))
    g_output_stream_write_all(self->stream, self->out->str, self->out->len, NULL, self->cancellable,
                              &self->error);
  g_string_truncate(self->out, 0);
  return self->error == NULL;
}

gboolean
ember_writing_proceed(EmberWriting *self)
{
  return self->out->len < BATCH_BYTES ? self->error == NULL : pass_on(self);
}

EmberRows
ember_writing_sum_stacks(const EmberWriting *self)
{
  const EmberProfile *profile = self->profile;
  g_autofree guint32 *rows = g_new0(guint32, profile->nodes.length);
  EmberRows sums = { 0 };

  /* Nodes get their rows in their own order. That of the samples depends on whether their times
   * were loaded, and the window and the command line must write the same file. */
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *samples = &profile->parts[part].samples;

    for (guint32 event = 0; event < samples->n_costs; event++) {
      for (guint32 row = 0; samples->costs[event] != NULL && row < samples->length; row++)
        rows[samples->ids[row]] |= samples->costs[event][row] != 0;
    }
  }
  for (guint32 node = 0; node < profile->nodes.length; node++) {
    if (rows[node] != 0)
      rows[node] = ember_rows_append(&sums, node);
  }

  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *samples = &profile->parts[part].samples;

    for (guint32 event = 0; event < samples->n_costs; event++) {
      for (guint32 row = 0; samples->costs[event] != NULL && row < samples->length; row++) {
        if (samples->costs[event][row] != 0)
          ember_rows_ensure_costs(&sums, event)[rows[samples->ids[row]]] +=
              samples->costs[event][row];
      }
    }
  }
  return sums;
}

static GOutputStream *
compress_into(GOutputStream *stream)
{
  g_autoptr(GZlibCompressor) gzip =
      g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, GZIP_LEVEL);
  GOutputStream *compressing = g_converter_output_stream_new(stream, G_CONVERTER(gzip));

  g_filter_output_stream_set_close_base_stream(G_FILTER_OUTPUT_STREAM(compressing), FALSE);
  return compressing;
}

gboolean
ember_writer_write(const EmberWriter *self, const EmberProfile *profile, GOutputStream *stream,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr(GOutputStream) compressing = self->gzipped ? compress_into(stream) : NULL;
  g_autoptr(GString) out = g_string_new(NULL);
  EmberWriting writing = {
    .profile = profile,
    .out = out,
    .stream = compressing != NULL ? compressing : stream,
    .cancellable = cancellable,
  };

  self->write(&writing);
  if (!pass_on(&writing)) {
    g_propagate_error(error, writing.error);
    return FALSE;
  }
  return compressing == NULL || g_output_stream_close(compressing, cancellable, error);
}

gboolean
ember_writer_save(const EmberWriter *self, const EmberProfile *profile, const char *path,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberSave) save = ember_save_begin(path, error);

  if (save == NULL)
    return FALSE;
  if (!ember_writer_write(self, profile, ember_save_get_stream(save), cancellable, error)) {
    ember_save_explain(save, error);
    return FALSE;
  }
  return ember_save_commit(save, cancellable, error);
}
