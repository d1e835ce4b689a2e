/* What the files that make an Overview share. */
#pragma once

#include "ember-function-kind.h"
#include "ember-overview.h"
#include "ember-ownership.h"

/* A function is named as a cause from this share of what is to be explained. */
#define EMBER_LEAST_BLAME 0.25

typedef struct {
  EmberOverview *overview;
  const EmberSnapshot *snapshot;
  const EmberClassification *classes;
  EmberOwnership ownership;
  guint n_runs; /* of the candidate; 1 without a comparison */
  GCancellable *cancellable;
} EmberSurvey;

static inline gboolean
ember_is_share(gint64 part, double least, gint64 whole)
{
  return part > 0 && (double) part >= least * (double) whole;
}

/* The index of the largest of @costs, or EMBER_NONE if none is above 0. */
guint32 ember_find_largest(const gint64 *costs, guint32 length);
/* The functions from the outermost frame down to @frame. */
GArray *ember_list_stack(const EmberFrames *frames, guint32 frame);

/* Appends a finding on @cost of the Snapshot's total. It lasts until the next is added. */
EmberOverviewFinding *ember_survey_add_finding(const EmberSurvey *self, EmberFindingKind kind,
                                               gint64 cost);

void ember_survey_find_hot_path(const EmberSurvey *self);
/* @library_calls is as ember_ownership_list_library_calls() gives it for the hot functions. */
void ember_survey_find_hot_lines(const EmberSurvey *self, const GPtrArray *library_calls,
                                 const EmberOverviewOptions *options);
void ember_survey_examine_stacks(const EmberSurvey *self);
void ember_survey_examine_events(const EmberSurvey *self);
/* @part_costs is by part. */
void ember_survey_examine_peers(const EmberSurvey *self, const gint64 *part_costs);
