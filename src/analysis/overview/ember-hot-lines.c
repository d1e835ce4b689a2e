/* The dearest lines of the dearest functions. Like its function, a line answers for the libraries
 * that it calls. */
#include "ember-overview-private.h"

#include "ember-annotation-builder.h"

#define LEAST_LINE_SHARE 0.02
/* Each takes a pass over the profile, and may have to read debug information. */
#define MAX_FUNCTIONS 10U

/* Turns the costs of a function's calls into those that stay in libraries. What a library hands
 * back to own code has no line here, so it comes off all calls to that library function alike. */
static void
add_library_calls(const EmberAnnotation *annotation, GHashTable *kept, gint64 *costs)
{
  g_autoptr(GHashTable) sums = g_hash_table_new_full(NULL, NULL, NULL, g_free);

  for (guint32 i = 0; i < annotation->n_calls; i++) {
    gpointer callee = GUINT_TO_POINTER(annotation->calls[i].callee);

    if (!g_hash_table_contains(sums, callee))
      g_hash_table_insert(sums, callee, g_new0(gint64, 1));
    ember_accumulate(g_hash_table_lookup(sums, callee), MAX(annotation->calls[i].cost, 0));
  }
  for (guint32 i = 0; i < annotation->n_calls; i++) {
    const EmberCallSite *call = &annotation->calls[i];
    const gint64 *amount = g_hash_table_lookup(kept, GUINT_TO_POINTER(call->callee));
    const gint64 *sum = g_hash_table_lookup(sums, GUINT_TO_POINTER(call->callee));

    if (amount != NULL && call->cost > 0)
      ember_accumulate(&costs[call->entry], ember_share(*amount, call->cost, *sum));
  }
}

static void
add_lines(const EmberSurvey *self, const EmberAnnotation *annotation, GHashTable *kept)
{
  g_autofree gint64 *costs = g_new(gint64, annotation->n_entries);

  for (guint32 i = 0; i < annotation->n_entries; i++)
    costs[i] = annotation->entries[i].self;
  add_library_calls(annotation, kept, costs);
  for (guint32 i = 0; i < annotation->n_entries; i++) {
    const EmberHotLine line = { annotation->function, annotation->entries[i].position, costs[i] };

    if (line.position.line != 0 &&
        ember_is_share(line.cost, LEAST_LINE_SHARE, self->snapshot->total))
      g_array_append_val(self->overview->lines, line);
  }
}

static int
compare_lines(gconstpointer left, gconstpointer right)
{
  return EMBER_COMPARE(((const EmberHotLine *) right)->cost, ((const EmberHotLine *) left)->cost);
}

/* Some profiles put all of a function on the line that defines it, which tells nothing new. */
static gboolean
are_all_definitions(const GArray *lines, const EmberProfile *profile)
{
  for (guint i = 0; i < lines->len; i++) {
    const EmberHotLine *line = &g_array_index(lines, EmberHotLine, i);

    if (line->position.line != profile->functions[line->function].line)
      return FALSE;
  }
  return TRUE;
}

void
ember_survey_find_hot_lines(const EmberSurvey *self, const GPtrArray *library_calls,
                            const EmberOverviewOptions *options)
{
  const GArray *functions = self->overview->functions;
  GArray *lines = self->overview->lines;

  if (!(self->snapshot->profile->features & (EMBER_HAS_LINES | EMBER_HAS_ADDRESSES)))
    return;
  for (guint i = 0; i < MIN(functions->len, MAX_FUNCTIONS); i++) {
    const EmberHotFunction *row = &g_array_index(functions, EmberHotFunction, i);

    /* No line costs more than its function. */
    if (!ember_is_share(row->cost, LEAST_LINE_SHARE, self->snapshot->total) ||
        (lines->len == options->limit &&
         row->cost <= g_array_index(lines, EmberHotLine, lines->len - 1).cost) ||
        g_cancellable_is_cancelled(self->cancellable))
      break;

    g_autoptr(EmberAnnotation) annotation =
        options->annotate(self->snapshot, row->function, options->annotate_data, self->cancellable);

    add_lines(self, annotation, library_calls->pdata[i]);
    g_array_sort(lines, compare_lines);
    g_array_set_size(lines, MIN(lines->len, options->limit));
  }
  if (are_all_definitions(lines, self->snapshot->profile))
    g_array_set_size(lines, 0);
}
