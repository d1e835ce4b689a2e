#include "ember-jfr-series.h"

#include "ember-details.h"
#include "ember-known-series.h"
#include "ember-series-builder.h"

#include <glib/gi18n.h>

static void
add_mark(const EmberJfrChunk *chunk, const EmberJfrStruct *event, const char *track,
         gboolean is_prominent)
{
  EmberBuilder *builder = chunk->reader->builder;
  const EmberSeriesText series = { .kind = EMBER_SERIES_MARKS,
                                   .name = ember_text(track),
                                   .pid = chunk->pid,
                                   .is_prominent = is_prominent };
  const gint64 ticks = ember_jfr_get_number(event, EMBER_JFR_DURATION);
  g_autoptr(GString) name = g_string_new(NULL);
  g_autoptr(GString) cause = g_string_new(NULL);
  g_autoptr(GString) details = g_string_new(NULL);
  EmberMarkText mark = { .name = ember_jfr_chunk_get_text(chunk, event, EMBER_JFR_NAME, name),
                         .start = ember_jfr_chunk_get_time(chunk, event) };

  mark.end = mark.start + ember_jfr_chunk_convert_ticks(chunk, ticks);
  ember_details_append(details, EMBER_TEXT("cause"),
                       ember_jfr_chunk_get_text(chunk, event, EMBER_JFR_CAUSE, cause));
  mark.details = ember_text(details->str);
  ember_builder_add_mark(builder, ember_builder_add_series(builder, &series), &mark);
}

static void
add_collection(const EmberJfrChunk *chunk, const EmberJfrStruct *event)
{
  add_mark(chunk, event, _("Garbage collections"), TRUE);
}

/* A concurrent collector stops the program for only a part of each collection. */
static void
add_pause(const EmberJfrChunk *chunk, const EmberJfrStruct *event)
{
  add_mark(chunk, event, _(EMBER_SERIES_PAUSES), FALSE);
}

static void
add_size(const EmberJfrChunk *chunk, const char *track, gboolean is_prominent, gint64 time,
         gint64 bytes)
{
  EmberBuilder *builder = chunk->reader->builder;
  const EmberSeriesText series = { .kind = EMBER_SERIES_COUNTER,
                                   .name = ember_text(track),
                                   .unit = EMBER_TEXT(EMBER_UNIT_BYTES),
                                   .pid = chunk->pid,
                                   .is_prominent = is_prominent };

  ember_builder_add_counter_value(builder, ember_builder_add_series(builder, &series), time,
                                  (double) bytes);
}

static void
add_heap_summary(const EmberJfrChunk *chunk, const EmberJfrStruct *event)
{
  const gint64 time = ember_jfr_chunk_get_time(chunk, event);
  EmberJfrStruct space;

  add_size(chunk, _("Heap used"), TRUE, time, ember_jfr_get_number(event, EMBER_JFR_HEAP_USED));
  if (ember_jfr_chunk_get_struct(chunk, event, EMBER_JFR_HEAP_SPACE, &space))
    add_size(chunk, _("Heap committed"), FALSE, time,
             ember_jfr_get_number(&space, EMBER_JFR_COMMITTED_SIZE));
}

EmberJfrEventFunc
ember_jfr_series_find(const char *type_name)
{
  if (g_str_equal(type_name, "jdk.GarbageCollection"))
    return add_collection;
  if (g_str_equal(type_name, "jdk.GCPhasePause"))
    return add_pause;
  return g_str_equal(type_name, "jdk.GCHeapSummary") ? add_heap_summary : NULL;
}
