/* A timeline's slice in words, for tooltips, the status line and the clipboard. */
#pragma once

#include "ember-slice.h"

/* Pango markup: its name, its times and costs, and its arguments. */
char *ember_slice_get_markup(const EmberTimeline *timeline, const EmberSlice *slice);
/* The same in plain text, uncut, with @separator between the facts. */
char *ember_slice_get_text(const EmberTimeline *timeline, const EmberSlice *slice, const char *name,
                           const char *separator);
/* One name a line, the outermost first. */
char *ember_slice_get_stack(const EmberTimeline *timeline, const EmberSlice *slice);

/* The same two for a mark or a counter's value. */
char *ember_series_item_get_markup(const EmberTimeline *timeline, const EmberSeriesItem *item);
char *ember_series_item_get_text(const EmberTimeline *timeline, const EmberSeriesItem *item,
                                 const char *separator);
