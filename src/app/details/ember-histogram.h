/* EmberHistogram draws how many calls took how long. Its scale is logarithmic if the durations
 * differ widely.
 *
 * Signal: chosen (guint call), the index of the slowest call in a bar that was clicked. */
#pragma once

#include "ember-durations.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_HISTOGRAM (ember_histogram_get_type())
G_DECLARE_FINAL_TYPE(EmberHistogram, ember_histogram, EMBER, HISTOGRAM, GtkWidget)

/* Borrows @durations, which may be NULL. */
void ember_histogram_show(EmberHistogram *self, const EmberDurations *durations);
/* Marks the bar that holds the call with this index; EMBER_NONE marks none. */
void ember_histogram_mark(EmberHistogram *self, guint32 call);
