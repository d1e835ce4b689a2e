/* Gathers the frames of one perf sample, which come leaf first, and turns them into a node. Each
 * distinct frame line is parsed only once. */
#pragma once

#include "ember-builder.h"
#include "ember-perf-line.h"

typedef struct _EmberPerfStack EmberPerfStack;

EmberPerfStack *ember_perf_stack_new(EmberBuilder *builder, gboolean folds_inlined);
void ember_perf_stack_free(EmberPerfStack *self);

/* Adds the caller of the frames so far. Returns FALSE if @line is no frame. */
gboolean ember_perf_stack_push(EmberPerfStack *self, EmberText line);
/* Gives the frame that was just pushed its source line. */
void ember_perf_stack_set_source(EmberPerfStack *self, const EmberPerfSource *source);

gboolean ember_perf_stack_is_empty(const EmberPerfStack *self);
/* Whether the frame that was just pushed lacks the module that earlier ones had. */
gboolean ember_perf_stack_ends_short(const EmberPerfStack *self);

/* Both empty the stack. */
guint32 ember_perf_stack_take_node(EmberPerfStack *self);
void ember_perf_stack_discard(EmberPerfStack *self);
