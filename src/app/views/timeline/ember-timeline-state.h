/* What a saved analysis keeps of a timeline chart: its zoom, scrolling and collapsed tracks. */
#pragma once

#include "ember-timeline-chart.h"

void ember_timeline_save_state(EmberTimelineChart *chart, GVariantDict *state);
/* @state may be NULL. */
void ember_timeline_restore_state(EmberTimelineChart *chart, GVariant *state);
