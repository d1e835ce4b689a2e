/* The frames of a pyinstrument profile, and the functions that they become.
 *
 * A frame is written "function\0file\0first line", then attributes that each start with \1: the
 * class, the line being run, a wish to be hidden. An inherited method is seen with several classes
 * and is named after the heaviest, so no frame has its name before the whole file is read. */
#pragma once

#include "ember-draft.h"

typedef struct _EmberPyFrames EmberPyFrames;

EmberPyFrames *ember_py_frames_new(EmberReader *reader);
void ember_py_frames_free(EmberPyFrames *self);

/* Returns the number of the frame written as @text, and adds @weight to that of its class. */
guint32 ember_py_frames_add(EmberPyFrames *self, EmberText text, gint64 weight);

/* If @frame stands for a thread, the builder's part for it; else EMBER_NONE. */
guint32 ember_py_frames_get_thread(EmberPyFrames *self, guint32 frame);

/* Library code is known by the folder that it is in, or is marked frame by frame. */
void ember_py_frames_add_library_folder(EmberPyFrames *self, EmberText folder);
void ember_py_frames_mark_library(EmberPyFrames *self, guint32 frame);

/* Returns the builder's node for each node of @draft, whose frames are numbers from here. */
guint32 *ember_py_frames_resolve(EmberPyFrames *self, const EmberDraft *draft);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPyFrames, ember_py_frames_free)
