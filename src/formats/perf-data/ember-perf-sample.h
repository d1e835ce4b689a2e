/* The fields of the kernel's records that depend on their event's sample_type: all of a sample,
 * and the thread and time that end any other record. */
#pragma once

#include "ember-perf-setup.h"

/* Whose record it is, and when it was made. */
typedef struct {
  const EmberPerfAttr *attr;
  guint32 pid; /* both are G_MAXUINT32 if the record does not say */
  guint32 tid;
  guint64 time; /* 0 if it has none, as in the records that perf makes up at the start */
} EmberPerfOrigin;

/* The cursors point into the record, and are empty where the sample has no such field. */
typedef struct {
  guint64 ip;
  gboolean has_ip;
  guint64 period;
  EmberPerfCursor counters; /* for ember_perf_take_counter() */
  EmberPerfCursor chain;    /* addresses and marks of context, from the leaf outwards */
  EmberPerfCursor raw;
  EmberPerfCursor branches; /* from, to and flags of each, the latest first */
  EmberPerfCursor registers;
  gboolean is_32_bit; /* the program that the registers are of */
  EmberPerfCursor stack;
  gboolean stack_is_full; /* a larger dump would have held more */
} EmberPerfSample;

/* Finds the origin of a record of the kernel's. Unless it is a sample, the bytes that say so are
 * cut off its body. FALSE if it is too short, or belongs to no event. */
gboolean ember_perf_take_origin(const EmberPerfSetup *setup, EmberPerfRecord *record,
                                EmberPerfOrigin *origin);

/* FALSE if @body is too short. */
gboolean ember_perf_parse_sample(const EmberPerfAttr *attr, EmberPerfCursor body,
                                 EmberPerfSample *sample);

/* Takes the running total of one event of a group, and that event's id. FALSE after the last. */
gboolean ember_perf_take_counter(const EmberPerfAttr *attr, EmberPerfCursor *counters,
                                 guint64 *value, guint64 *id);
