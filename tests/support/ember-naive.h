/* Random profiles, and a naive reference for their costs. The reference keeps every stack as a
 * string of one-letter function names, outermost first, and shares no code with the analysis. */
#pragma once

#include "ember-snapshot.h"

#define NAIVE_FUNCTIONS "abcdef"
#define NAIVE_UNKNOWN '?'
#define NAIVE_PARTS 3
#define NAIVE_DEPTH 8
/* Everything happens from 0 to this many ns. */
#define NAIVE_LENGTH 400

typedef struct {
  char stack[NAIVE_DEPTH + 2];
  guint part;
  gint64 time;
  gint64 cost;
  gint64 calls;
} NaiveSample;

typedef struct {
  EmberProfile *profile;
  GArray *samples; /* NaiveSample; a span is one for each nanosecond of its self time */
} NaiveProfile;

/* Even seeds give samples, odd ones nested spans. */
NaiveProfile naive_profile_new(guint32 seed);
void naive_profile_clear(NaiveProfile *self);

/* Keeps the samples of the query's parts and time range. */
GArray *naive_select(const GArray *samples, const EmberQuery *query);
/* @functions are the letters that match. */
void naive_filter(GArray *samples, EmberFilterKind kind, const char *functions, double percent);

/* The costs of the node at @path from the roots. */
EmberCosts naive_get_node(const GArray *samples, const char *path);
/* The costs of the first function of @path that came through the callers that follow it. */
EmberCosts naive_get_heavy_node(const GArray *samples, const char *path);

/* The letter that stands for a function of the profile. */
char naive_get_letter(const EmberProfile *profile, guint32 function);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NaiveProfile, naive_profile_clear)
