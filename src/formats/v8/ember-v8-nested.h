/* The JavaScript profiles whose nodes hold their children: V8's heap profile, the timed trees of
 * JavaScriptCore and WebKit, and the hit-count tree of older V8. */
#pragma once

#include "ember-v8-nodes.h"

/* Reads the next value, which is a "head" node or a "rootNodes" array. A tree that states its own
 * costs is added to @part, and TRUE is returned. One that has hits goes into @nodes instead. */
gboolean ember_v8_read_nested(EmberReader *reader, EmberV8Frames *frames, EmberV8Nodes *nodes,
                              guint32 part);
