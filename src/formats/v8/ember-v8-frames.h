/* Turns the call frames of a JavaScript profile into locations, and remembers those that it has
 * seen. */
#pragma once

#include "ember-json.h"
#include "ember-reader.h"

typedef struct _EmberV8Frames EmberV8Frames;

typedef struct {
  EmberText name;
  EmberText url;
  gint64 line; /* these two count from 1; anything lower is unknown */
  gint64 column;
} EmberV8Frame;

EmberV8Frames *ember_v8_frames_new(EmberReader *reader);
void ember_v8_frames_free(EmberV8Frames *self);
/* EMBER_NONE for "(root)", which is no function. */
guint32 ember_v8_frames_add(EmberV8Frames *self, const EmberV8Frame *frame);
/* The same for a "callFrame" object. */
guint32 ember_v8_frames_add_json(EmberV8Frames *self, const EmberJsonValue *call_frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberV8Frames, ember_v8_frames_free)
