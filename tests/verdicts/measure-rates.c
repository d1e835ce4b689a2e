/* Measures how often verdicts are right on real repeated runs, for the table in docs/comparing.md.
 *
 * Usage: measure-rates FOLDER VARIANT=[FUNCTION]...
 * FOLDER has one profiler's runs, named "same-*" for unchanged code and "VARIANT-*" for each
 * change. FUNCTION is the true cause; without one, no cause is right. */
#include <stdio.h>

#include "ember-find-runs.h"
#include "ember-load.h"
#include "ember-runs.h"
#include "ember-verdict.h"

#define N_DRAWS 200
#define THRESHOLD 0.05

typedef struct {
  GPtrArray *names;   /* of the files */
  GPtrArray *queries; /* one for each file */
  GRand *random;
} Runs;

static gboolean
load_runs(Runs *runs, const char *folder, GError **error)
{
  g_autoptr(GPtrArray) found = ember_find_runs((const char *[]){ folder, NULL }, NULL, error);
  g_autoptr(GPtrArray) profiles =
      found != NULL ? ember_load_runs(found, &(EmberLoadOptions){ 0 }, NULL, error) : NULL;
  g_autoptr(EmberProfile) joined =
      profiles != NULL
          ? ember_runs_join((const EmberProfile *const *) profiles->pdata, profiles->len, error)
          : NULL;

  if (joined == NULL)
    return FALSE;

  g_autoptr(EmberQuery) model = ember_query_new(joined);

  for (guint run = 0; run < profiles->len; run++) {
    g_ptr_array_add(runs->names, g_path_get_basename(*(GStrv) found->pdata[run]));
    g_ptr_array_add(runs->queries, ember_query_for_run(model, run));
  }
  return TRUE;
}

/* Draws @n runs of @variant that are not in @other. */
static GPtrArray *
draw(const Runs *runs, const char *variant, guint n, GPtrArray *other)
{
  GPtrArray *drawn = g_ptr_array_new();

  for (guint run = 0; run < runs->names->len; run++) {
    if (g_str_has_prefix(runs->names->pdata[run], variant) &&
        (other == NULL || !g_ptr_array_find(other, runs->queries->pdata[run], NULL)))
      g_ptr_array_add(drawn, runs->queries->pdata[run]);
  }
  while (drawn->len > n)
    g_ptr_array_remove_index(drawn, g_rand_int_range(runs->random, 0, (gint32) drawn->len));
  return drawn;
}

static gboolean
flags_a_function(const EmberComparison *comparison)
{
  for (guint32 i = 0; i < comparison->n_listed; i++) {
    if (ember_comparison_get_change(comparison, comparison->listed[i]).significance ==
        EMBER_SIGNIFICANCE_REAL)
      return TRUE;
  }
  return FALSE;
}

typedef struct {
  guint flagged;
  guint kinds[EMBER_VERDICT_SLOWER + 1];
  guint gate_failed;
  guint blamed;
  guint misblamed;
  guint gate_blamed;
} Counts;

static gboolean
blames(const EmberVerdict *verdict, GRegex *cause)
{
  if (cause == NULL || verdict->causes->len == 0)
    return FALSE;

  const guint32 first = g_array_index(verdict->causes, EmberCause, 0).function;

  return g_regex_match(cause, verdict->comparison->profile->functions[first].name, 0, NULL);
}

/* It judges once without a gate, and once with one on @cause, or else on the total. */
static void
count(Counts *counts, const EmberComparison *comparison, GRegex *cause)
{
  const EmberGate gate = { .has_threshold = TRUE, .threshold = THRESHOLD, .functions = cause };
  g_autoptr(EmberVerdict) verdict = ember_verdict_new(comparison, NULL, NULL);
  g_autoptr(EmberVerdict) gated = ember_verdict_new(comparison, &gate, NULL);

  counts->flagged += flags_a_function(comparison);
  counts->kinds[verdict->kind]++;
  counts->gate_failed += gated != NULL && gated->outcome == EMBER_GATE_EXCEEDED;
  counts->blamed += blames(verdict, cause);
  counts->misblamed += verdict->causes->len > 0 && !blames(verdict, cause);
  counts->gate_blamed += gated != NULL && blames(gated, cause);
}

static void
measure(const Runs *runs, const char *variant, const char *function, guint n)
{
  g_autofree char *pattern = g_strdup_printf("(^|\\.)%s$", function);
  g_autoptr(GRegex) cause = *function != '\0' ? g_regex_new(pattern, 0, 0, NULL) : NULL;
  const double percent = 100.0 / N_DRAWS;
  Counts counts = { 0 };

  for (guint i = 0; i < N_DRAWS; i++) {
    g_autoptr(GPtrArray) base = draw(runs, "same", n, NULL);
    g_autoptr(GPtrArray) candidate = draw(runs, variant, n, base);
    g_autoptr(EmberComparison) comparison =
        ember_comparison_new(base, candidate, &(EmberCompareOptions){ 0 }, NULL, NULL);

    count(&counts, comparison, cause);
  }
  printf("%-10s %4u %7.0f %6.0f %6.0f %9.0f %4.0f %6.0f %9.0f %11.0f\n", variant, n,
         percent * counts.flagged, percent * counts.kinds[EMBER_VERDICT_SLOWER],
         percent * counts.kinds[EMBER_VERDICT_FASTER],
         percent * counts.kinds[EMBER_VERDICT_UNCHANGED], percent * counts.gate_failed,
         percent * counts.blamed, percent * counts.misblamed, percent * counts.gate_blamed);
}

int
main(int argc, char **argv)
{
  static const guint sizes[] = { 1, 3, 5, 8 };
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func((GDestroyNotify) ember_query_free);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GError) error = NULL;
  Runs runs = { names, queries, random };

  if (argc < 3 || !load_runs(&runs, argv[1], &error)) {
    g_printerr("%s\n", error != NULL ? error->message
                                     : "Usage: measure-rates FOLDER VARIANT=[FUNCTION]...");
    return 2;
  }
  puts("variant    runs flagged slower faster unchanged gate blamed misblamed gate-blamed");
  for (int i = 2; i < argc; i++) {
    g_auto(GStrv) words = g_strsplit(argv[i], "=", 2);

    for (gsize size = 0; size < G_N_ELEMENTS(sizes); size++)
      measure(&runs, words[0], words[1] != NULL ? words[1] : "", sizes[size]);
  }
  return 0;
}
