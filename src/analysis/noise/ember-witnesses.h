/* A witness is a function with enough self cost to show how fast the machine was in each run. All
 * the lighter functions together are one more. */
#pragma once

#include "ember-noise.h"

/* A witness has at least this share of the total. */
#define EMBER_WITNESS_SHARE 0.02

typedef struct {
  guint32 function;      /* EMBER_NONE for the light ones, which come last */
  EmberRunCost *entries; /* one for every run; only the self cost is set */
  double mean;           /* over both sides */
} EmberWitness;

/* Returns a GArray of EmberWitness. What is new or gone is none. */
GArray *ember_witnesses_list(const EmberNoise *noise, const EmberRunTable *table,
                             const guint32 *functions, guint32 n_functions);

/* An entry without a cost for every run. */
EmberRunCost *ember_witness_new_entries(const EmberNoise *noise);
EmberSeries ember_witness_get_series(const EmberNoise *noise, const EmberRunCost *entries);
/* Adds the self costs of @series to such @entries. */
void ember_witness_add_entries(EmberRunCost *entries, EmberSeries series);
/* The self costs of such @entries, after @factors. */
EmberMoments ember_witness_measure(const EmberNoise *noise, const EmberRunCost *entries,
                                   const double *factors);
