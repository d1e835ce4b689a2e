#include "ember-advice.h"

#include "ember-formats.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_STACKS 2000U
/* No profiler's limit on depth is outside these. */
#define MIN_DEPTH_LIMIT 16U
#define MAX_DEPTH_LIMIT 1024U

#define UNKNOWN_PERCENT 25
#define SHALLOW_PERCENT 60
#define TRUNCATED_PERCENT 10
/* Whole stacks of one depth may differ in their root too, but not this much. */
#define MIN_TRUNCATED_ROOTS 3U

/* Costs of the stacks that were looked at. */
typedef struct {
  double total;
  double unknown; /* with an unknown leaf, or mostly unknown frames */
  double shallow; /* a leaf alone, or under one unknown frame */
  double marked;  /* with the frame by which Dart says that it cut a stack */
  double deepest;
  guint32 greatest_depth;
  GHashTable *deepest_roots;
} Findings;

static const char *
get_name(const EmberProfile *profile, guint32 node)
{
  return profile->functions[ember_profile_get_node_function(profile, node)].name;
}

static gboolean
is_unknown(const EmberProfile *profile, guint32 node)
{
  const char *name = get_name(profile, node);

  return g_str_equal(name, EMBER_UNKNOWN_FUNCTION) || g_str_equal(name, "[unknown]") ||
         (name[0] == '0' && name[1] == 'x');
}

static void
examine_stack(Findings *self, const EmberProfile *profile, guint32 leaf, double cost)
{
  guint32 root = leaf;
  guint32 depth = 0;
  guint32 n_unknown = 0;
  gboolean marked = FALSE;

  for (guint32 node = leaf; node != EMBER_ROOT && depth <= MAX_DEPTH_LIMIT; depth++) {
    n_unknown += is_unknown(profile, node);
    marked |= g_str_equal(get_name(profile, node), "[Truncated]");
    root = node;
    node = profile->nodes.nodes[node].parent;
  }
  self->total += cost;
  self->marked += marked ? cost : 0;
  self->unknown += is_unknown(profile, leaf) || 2 * n_unknown > depth ? cost : 0;
  self->shallow += depth == 1 || (depth == 2 && is_unknown(profile, root)) ? cost : 0;
  if (depth > self->greatest_depth) {
    self->greatest_depth = depth;
    self->deepest = 0;
    g_hash_table_remove_all(self->deepest_roots);
  }
  if (depth == self->greatest_depth) {
    self->deepest += cost;
    g_hash_table_add(self->deepest_roots,
                     GUINT_TO_POINTER(ember_profile_get_node_function(profile, root)));
  }
}

/* Takes stacks at even steps of cost, so that the result is the same whether or not equal samples
 * were added together. */
static void
examine_profile(Findings *self, const EmberProfile *profile)
{
  double step = 0;
  double reached = 0;

  for (guint32 part = 0; part < profile->n_parts; part++)
    step += (double) ABS(profile->parts[part].totals[profile->default_event]) / MAX_STACKS;

  for (guint32 part = 0, n_stacks = 0; part < profile->n_parts && step > 0; part++) {
    const EmberRows *samples = &profile->parts[part].samples;
    const gint64 *costs = ember_rows_get_costs(samples, profile->default_event);

    for (guint32 row = 0; costs != NULL && row < samples->length && n_stacks <= MAX_STACKS; row++) {
      reached += (double) ABS(costs[row]);
      if (reached >= step) {
        const double weight = step * floor(reached / step);

        examine_stack(self, profile, samples->ids[row], weight);
        reached -= weight;
        n_stacks++;
      }
    }
  }
}

static int
get_percent(const Findings *self, double cost)
{
  return self->total > 0 ? (int) round(100 * cost / self->total) : 0;
}

static char *
describe_problem(const Findings *self)
{
  if (get_percent(self, self->unknown) >= UNKNOWN_PERCENT)
    return g_strdup_printf(_("About %d%% of the cost is in frames that have no name."),
                           get_percent(self, self->unknown));
  if (get_percent(self, self->shallow) >= SHALLOW_PERCENT)
    return g_strdup_printf(_("About %d%% of the cost has no callers."),
                           get_percent(self, self->shallow));
  if (get_percent(self, self->marked) >= TRUNCATED_PERCENT)
    return g_strdup_printf(_("About %d%% of the cost is in stacks that were cut short."),
                           get_percent(self, self->marked));
  if (self->greatest_depth >= MIN_DEPTH_LIMIT && self->greatest_depth <= MAX_DEPTH_LIMIT &&
      get_percent(self, self->deepest) >= TRUNCATED_PERCENT &&
      g_hash_table_size(self->deepest_roots) >= MIN_TRUNCATED_ROOTS)
    return g_strdup_printf(_("About %d%% of the cost is in stacks that were cut short at a depth "
                             "of %u."),
                           get_percent(self, self->deepest), self->greatest_depth);
  return NULL;
}

char *
ember_get_recording_advice(const EmberProfile *profile)
{
  const EmberFormat *format = ember_formats_find(profile->format);
  g_autoptr(GHashTable) roots = g_hash_table_new(NULL, NULL);
  Findings findings = { .deepest_roots = roots };
  g_autofree char *problem = NULL;

  if (format == NULL || format->recording_advice == NULL)
    return NULL;
  examine_profile(&findings, profile);
  problem = describe_problem(&findings);
  return problem != NULL ? g_strjoin(" ", problem, _(format->recording_advice), NULL) : NULL;
}
