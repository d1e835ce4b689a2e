/* The marks and counters of a Sysprof capture. */
#pragma once

#include "ember-reader.h"
#include "ember-sysprof-frame.h"

typedef struct _EmberSysprofSeries EmberSysprofSeries;

EmberSysprofSeries *ember_sysprof_series_new(EmberReader *reader);
void ember_sysprof_series_free(EmberSysprofSeries *self);

void ember_sysprof_series_add_mark(EmberSysprofSeries *self, EmberSysprofFrame *frame);
void ember_sysprof_series_define_counters(EmberSysprofSeries *self, EmberSysprofFrame *frame);
void ember_sysprof_series_set_counters(EmberSysprofSeries *self, EmberSysprofFrame *frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSysprofSeries, ember_sysprof_series_free)
