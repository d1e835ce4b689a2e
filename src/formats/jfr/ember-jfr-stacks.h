/* Turns the stack and the thread of a JFR event into a node and a part of the profile. */
#pragma once

#include "ember-jfr-chunk.h"

/* The label that makes a part of each class that was allocated or waited on. */
#define EMBER_JFR_CLASS_LABEL "class"

typedef struct _EmberJfrStacks EmberJfrStacks;

EmberJfrStacks *ember_jfr_stacks_new(EmberReader *reader);
void ember_jfr_stacks_free(EmberJfrStacks *self);

/* EMBER_ROOT if @event has no stack. */
guint32 ember_jfr_stacks_get_node(EmberJfrStacks *self, const EmberJfrChunk *chunk,
                                  const EmberJfrStruct *event);
/* @class_field is the field of @event that has a class, if any has. */
guint32 ember_jfr_stacks_get_part(EmberJfrStacks *self, const EmberJfrChunk *chunk,
                                  const EmberJfrStruct *event, EmberJfrFieldId class_field);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberJfrStacks, ember_jfr_stacks_free)
