/* Turns stacks of addresses into nodes of the profile. Each distinct address is resolved once, and
 * the frames that a stack shares with its thread's last one are not looked at again. */
#pragma once

#include "ember-perf-chain.h"

typedef struct _EmberPerfFrames EmberPerfFrames;

EmberPerfFrames *ember_perf_frames_new(EmberReader *reader, EmberSymbolizer *symbolizer,
                                       const EmberPerfSpace *kernel);
void ember_perf_frames_free(EmberPerfFrames *self);

/* Stacks come in order of time. @time is for a jitdump, or is EMBER_LATEST_CODE. */
guint32 ember_perf_frames_add_stack(EmberPerfFrames *self, const EmberPerfThread *thread,
                                    const EmberPerfChain *chain, guint64 time);
/* Frees what is remembered of a thread that has ended. */
void ember_perf_frames_forget(EmberPerfFrames *self, const EmberPerfThread *thread);

/* The outermost node of a frame that is no code, such as "[blocked]". */
guint32 ember_perf_add_label(EmberBuilder *builder, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfFrames, ember_perf_frames_free)
