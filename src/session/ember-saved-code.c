#include "ember-saved-code.h"

#include "ember-embedded-code.h"
#include "ember-runs.h"
#include "ember-source-file.h"
#include "ember-user-notes.h"

#include <glib/gi18n.h>
#include <math.h>

/* A function matters if it has this share of the cost and is among this many of the costliest, by
 * its self cost or by its inclusive cost. Each takes two runs of objdump. */
#define LEAST_SHARE 0.005
#define MAX_FUNCTIONS 40U

typedef struct {
  const EmberSnapshot *snapshot; /* of all of the run */
  EmberFileFinder *finder;
  EmberObjdump *objdump;
  GHashTable *texts;
  EmberCodeTally *tally;
  GCancellable *cancellable;
} Gatherer;

typedef struct {
  double size;
  guint32 function;
} Ranked;

static int
compare_ranks(gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE(((const Ranked *) b)->size, ((const Ranked *) a)->size);
}

static void
mark_costliest(const EmberSnapshot *snapshot, guint8 *matters)
{
  const double least = LEAST_SHARE * fabs((double) snapshot->total);

  for (gboolean by_self = FALSE; by_self <= TRUE; by_self++) {
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(Ranked));

    for (guint32 i = 0; i < snapshot->n_listed; i++) {
      const EmberCosts *costs = &snapshot->costs[snapshot->listed[i]];
      const Ranked rank = { fabs((double) (by_self ? costs->self : costs->inclusive)),
                            snapshot->listed[i] };

      if (rank.size > 0 && rank.size >= least)
        g_array_append_val(ranks, rank);
    }
    g_array_sort(ranks, compare_ranks);
    for (guint i = 0; i < MIN(ranks->len, MAX_FUNCTIONS); i++)
      matters[g_array_index(ranks, Ranked, i).function] = TRUE;
  }
}

/* A file that has changed since the run stays out, as the costs would be beside the wrong lines. */
static gboolean
add_source_file(const Gatherer *self, const char *path)
{
  if (g_hash_table_contains(self->texts, path))
    return TRUE;

  g_autoptr(EmberSourceFile) source =
      *path != '\0' ? ember_source_file_load(self->finder, path, NULL) : NULL;

  if (source == NULL || source->newer)
    return FALSE;
  g_hash_table_insert(self->texts, g_strdup(path), g_strdup(source->text->str));
  self->tally->n_files++;
  return TRUE;
}

static gboolean
add_source(const Gatherer *self, guint32 function)
{
  g_autoptr(EmberAnnotation) lines =
      ember_annotate_lines(self->snapshot, function, self->finder, self->cancellable, NULL);
  gboolean has_any = add_source_file(self, self->snapshot->profile->functions[function].file);

  for (guint32 i = 0; i < lines->n_files; i++)
    has_any |= add_source_file(self, lines->files[i].path);
  return has_any;
}

static gboolean
add_machine_code(const Gatherer *self, guint32 function)
{
  g_autoptr(EmberAnnotation) annotation =
      ember_annotation_new(self->snapshot, function, EMBER_DETAIL_INSTRUCTION);
  g_autoptr(EmberDisassembly) att =
      ember_annotation_has_detail(annotation)
          ? ember_disassembly_new(annotation, self->finder, self->objdump, EMBER_SYNTAX_ATT,
                                  self->cancellable, NULL)
          : NULL;
  g_autoptr(EmberDisassembly) intel =
      att != NULL ? ember_disassembly_new(annotation, self->finder, self->objdump,
                                          EMBER_SYNTAX_INTEL, self->cancellable, NULL)
                  : NULL;

  if (att != NULL)
    ember_embed_code(self->texts, att, intel);
  return att != NULL;
}

/* The same event in all parts and times of the run, with no filter. */
static EmberSnapshot *
take_whole_snapshot(const EmberQuery *shown, guint32 run, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberQuery) query = ember_query_new(shown->profile);

  ember_query_set_metric(query, shown->metric);
  for (guint32 part = 0; part < query->profile->n_parts; part++)
    query->active_parts[part] = run == EMBER_NONE || query->profile->parts[part].run == run;
  return ember_snapshot_new(query, cancellable, error);
}

GHashTable *
ember_gather_code(const EmberQuery *query, guint32 run, const GArray *notes,
                  const EmberSymbolOptions *options, EmberCodeTally *tally,
                  GCancellable *cancellable, GError **error)
{
  const EmberProfile *profile = query->profile;
  g_autoptr(EmberQuery) own =
      run != EMBER_NONE ? ember_query_for_run(query, run) : ember_query_copy(query);
  g_autoptr(EmberSnapshot) shown = ember_snapshot_new(own, cancellable, error);
  g_autoptr(EmberSnapshot) whole =
      shown != NULL ? take_whole_snapshot(own, run, cancellable, error) : NULL;

  if (whole == NULL)
    return NULL;

  g_autofree guint8 *matters = g_new0(guint8, profile->n_functions);
  g_autoptr(EmberFileFinder) finder = ember_code_finder_new(whole->query, options);
  g_autoptr(EmberObjdump) objdump = ember_objdump_new();
  g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  const Gatherer self = { whole, finder, objdump, texts, tally, cancellable };

  mark_costliest(shown, matters);
  mark_costliest(whole, matters);
  for (guint i = 0; i < notes->len; i++) {
    const guint32 noted = ember_user_note_find_function(ember_user_notes_get(notes, i), profile);

    if (noted != EMBER_NONE)
      matters[noted] = TRUE;
  }
  for (guint32 function = 0; function < profile->n_functions; function++) {
    if (!matters[function])
      continue;
    tally->n_functions++;
    tally->n_with_source += add_source(&self, function);
    tally->n_with_machine_code += add_machine_code(&self, function);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
  }
  return g_steal_pointer(&texts);
}

char *
ember_code_tally_describe(const EmberCodeTally *self)
{
  return g_strdup_printf(_("Functions that matter: %u. With their source: %u. With their machine "
                           "code: %u. Whole source files: %u."),
                         self->n_functions, self->n_with_source, self->n_with_machine_code,
                         self->n_files);
}
