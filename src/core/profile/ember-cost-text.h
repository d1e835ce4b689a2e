/* Costs and shares as people read them. Each call fills @buffer and returns it. Files and
 * machine-readable reports use ember_decimal_format() instead. */
#pragma once

#include "ember-profile.h"

#define EMBER_COST_TEXT_SIZE 96

typedef enum {
  EMBER_COST_EXACT = 0,        /* "7,818,379"; times and bytes as "12.35 ms" and "1.742 MB" */
  EMBER_COST_SHORT = 1 << 0,   /* "7.82 M", "12.3 ms" */
  EMBER_COST_NAMED = 1 << 1,   /* a plain count is followed by its event: "7.82 M Ir" */
  EMBER_COST_SIGNED = 1 << 2,  /* "+" before a positive value */
  EMBER_COST_NEUTRAL = 1 << 3, /* "," and "." whatever the locale, for exported pictures */
} EmberCostStyle;

/* @event may be NULL for a plain count, such as calls. */
const char *ember_cost_text(char buffer[EMBER_COST_TEXT_SIZE], gint64 cost, const EmberEvent *event,
                            EmberCostStyle style);
/* A stored cost that has a fraction, such as a mean or a cost per call. */
const char *ember_mean_text(char buffer[EMBER_COST_TEXT_SIZE], double cost, const EmberEvent *event,
                            EmberCostStyle style);
const char *ember_duration_text(char buffer[EMBER_COST_TEXT_SIZE], gint64 nanoseconds,
                                EmberCostStyle style);
/* A stored number with @scale decimal places, all of which are written, then @unit: "1,500.20 s".
 */
const char *ember_fixed_text(char buffer[EMBER_COST_TEXT_SIZE], gint64 value, guint scale,
                             const char *unit, EmberCostStyle style);
/* "39.44%", or "39.4%" if short; empty if @whole is 0. */
const char *ember_percent_text(char buffer[EMBER_COST_TEXT_SIZE], double part, double whole,
                               EmberCostStyle style);

/* Reads "2.5" or "2.5%", with a point whatever the locale. FALSE unless it is finite and not
 * negative. */
gboolean ember_percent_parse(const char *text, double *percent);
