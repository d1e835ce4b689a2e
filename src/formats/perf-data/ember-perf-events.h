/* The profile's events for those that were recorded, and what each of them says about waiting. */
#pragma once

#include "ember-perf-setup.h"
#include "ember-stack-builder.h"

typedef struct _EmberPerfEvents EmberPerfEvents;

/* Adds an event for each of the attributes so far, and then "samples". */
EmberPerfEvents *ember_perf_events_new(EmberBuilder *builder, const EmberPerfSetup *setup);
void ember_perf_events_free(EmberPerfEvents *self);

/* Adds one sample of @attr that costs @period, at the part, node and time that @sample has. */
void ember_perf_events_add_sample(EmberPerfEvents *self, const EmberPerfAttr *attr, guint64 period,
                                  EmberSample *sample);
/* Chooses the default event, and notes how stacks were recorded. */
void ember_perf_events_finish(EmberPerfEvents *self);

/* Whether the samples of @attr are taken as a thread leaves the CPU. */
gboolean ember_perf_attr_samples_switches(const EmberPerfAttr *attr);
gboolean ember_perf_attr_is_sched_switch(const EmberPerfAttr *attr);
/* Whether its samples say where running time goes: it is the first clock or count of cycles, or
 * that for another type of core. */
gboolean ember_perf_events_measures_running(const EmberPerfEvents *self, const EmberPerfAttr *attr);
/* The most running time, in ns, that one of those samples can stand for; 0 if there are none. */
gint64 ember_perf_events_get_reach(const EmberPerfEvents *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfEvents, ember_perf_events_free)
