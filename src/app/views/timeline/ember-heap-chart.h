/* EmberHeapChart draws a heap's history, and turns the pointer and the keys into choices. It knows
 * no document. Times are those of the history.
 *
 * Signals:
 *   chosen (gint64 from, gint64 to)    a range, or a moment if they are equal
 *   picked (guint function)            a band
 *   menu (guint function, double x, double y) */
#pragma once

#include "ember-heap-painter.h"
#include "ember-time-axis.h"

#define EMBER_TYPE_HEAP_CHART (ember_heap_chart_get_type())
G_DECLARE_FINAL_TYPE(EmberHeapChart, ember_heap_chart, EMBER, HEAP_CHART, GtkWidget)

/* @history may be NULL. The zoom is kept if it is of the same heap as the one before. */
void ember_heap_chart_set_history(EmberHeapChart *self, const EmberHeapHistory *history);
/* @names has one for each band. @matches may be NULL. */
void ember_heap_chart_set_style(EmberHeapChart *self, const char *const *names, guint32 selected,
                                GBytes *matches);
void ember_heap_chart_set_choice(EmberHeapChart *self, gboolean has_choice, gint64 from, gint64 to);

/* What is on screen. Its history may be NULL. */
EmberHeapPainter ember_heap_chart_get_painter(EmberHeapChart *self);
EmberTimeAxis *ember_heap_chart_get_axis(EmberHeapChart *self);
/* Multiplies the time on show by @factor, around the choice if there is one. */
void ember_heap_chart_zoom(EmberHeapChart *self, double factor);
