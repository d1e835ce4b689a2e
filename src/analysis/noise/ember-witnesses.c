#include "ember-witnesses.h"

EmberRunCost *
ember_witness_new_entries(const EmberNoise *noise)
{
  EmberRunCost *entries = g_new0(EmberRunCost, ember_noise_count_runs(noise));

  for (guint run = 0; run < ember_noise_count_runs(noise); run++)
    entries[run].run = run;
  return entries;
}

EmberSeries
ember_witness_get_series(const EmberNoise *noise, const EmberRunCost *entries)
{
  return (EmberSeries){ entries, ember_noise_count_runs(noise) };
}

void
ember_witness_add_entries(EmberRunCost *entries, EmberSeries series)
{
  for (gsize i = 0; i < series.length; i++)
    entries[series.entries[i].run].costs.self += series.entries[i].costs.self;
}

EmberMoments
ember_witness_measure(const EmberNoise *noise, const EmberRunCost *entries, const double *factors)
{
  return ember_noise_measure(noise, ember_witness_get_series(noise, entries), EMBER_MEASURE_SELF,
                             factors);
}

static void
clear_witness(gpointer witness)
{
  g_free(((EmberWitness *) witness)->entries);
}

/* Takes @entries. */
static void
add_witness(const EmberNoise *noise, GArray *witnesses, guint32 function, EmberRunCost *entries)
{
  const EmberMoments moments = ember_witness_measure(noise, entries, noise->factors);
  const EmberWitness witness = { function, entries, ember_moments_get_mean(&moments) };

  if (moments.means[0] > 0 && moments.means[1] > 0 &&
      witness.mean >= EMBER_WITNESS_SHARE * noise->total)
    g_array_append_val(witnesses, witness);
  else
    g_free(entries);
}

GArray *
ember_witnesses_list(const EmberNoise *noise, const EmberRunTable *table, const guint32 *functions,
                     guint32 n_functions)
{
  GArray *witnesses = g_array_new(FALSE, FALSE, sizeof(EmberWitness));
  EmberRunCost *light = ember_witness_new_entries(noise);

  g_array_set_clear_func(witnesses, clear_witness);
  for (guint32 i = 0; i < n_functions; i++) {
    const EmberSeries series = ember_run_table_get(table, functions[i]);
    const EmberMoments moments =
        ember_noise_measure(noise, series, EMBER_MEASURE_SELF, noise->factors);
    const gboolean is_heavy =
        ember_moments_get_mean(&moments) >= EMBER_WITNESS_SHARE * noise->total;
    EmberRunCost *entries = is_heavy ? ember_witness_new_entries(noise) : light;

    ember_witness_add_entries(entries, series);
    if (is_heavy)
      add_witness(noise, witnesses, functions[i], entries);
  }
  add_witness(noise, witnesses, EMBER_NONE, light);
  return witnesses;
}
