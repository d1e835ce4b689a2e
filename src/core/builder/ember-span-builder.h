/* Costs for formats that store spans of time. They may come in any order; at the end each part's
 * spans are nested by time and added to the builder as the stretches of their self time.
 *
 * Spans open in the order of their starts; of two that start together the longer is first, then the
 * one added first. A span's parent is the innermost open span that contains it, and one that has
 * none is a root. Within a root each instant counts once, for the open span that started last. A
 * span that overruns its parent by up to a microsecond is taken to be rounded, and is clipped. */
#pragma once

#include "ember-stack-builder.h"

/* The memory that each span, or half of one, takes until the end. */
#define EMBER_SPAN_BYTES 40U

typedef struct _EmberSpanBuilder EmberSpanBuilder;

typedef struct {
  guint32 part;
  guint32 location;
  gint64 start;    /* ns */
  gint64 duration; /* not below 0 */
  /* Its self costs beside time, by event id; the entry of the time event is ignored. */
  const gint64 *costs;
  guint32 n_costs;
  EmberText details; /* "name: value" lines */
} EmberSpan;

/* Time is added to @time_event, which is marked as one that elapses. */
EmberSpanBuilder *ember_span_builder_new(EmberBuilder *builder, guint32 time_event);
void ember_span_builder_free(EmberSpanBuilder *self);

void ember_span_builder_add(EmberSpanBuilder *self, const EmberSpan *span);

/* The two halves of a span, which are paired in time order and have no duration of their own. An
 * end closes the innermost open span; its location, which may be EMBER_NONE, only decides among
 * the ends of one instant. Its costs and details join those of the beginning. */
void ember_span_builder_begin(EmberSpanBuilder *self, const EmberSpan *span);
void ember_span_builder_end(EmberSpanBuilder *self, const EmberSpan *span);

/* Multiplies all times so far, for a format that names its unit last. */
void ember_span_builder_scale_times(EmberSpanBuilder *self, gint64 numerator, gint64 denominator);

/* Says that the file lacks its proper end, so that spans left open mean that its writer died. */
void ember_span_builder_note_early_end(EmberSpanBuilder *self);

/* Adds the spans to the builder, with a warning about the file @name that counts each of these:
 * roots that overlap, spans left open (they end with their part), and ends with nothing open. A
 * recording of a running program starts and stops inside spans, so the only damage among these is
 * spans left open at an early end. */
void ember_span_builder_finish(EmberSpanBuilder *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSpanBuilder, ember_span_builder_free)
