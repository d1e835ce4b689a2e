/* Cuts a Callgrind stream into blocks, scans them on as many cores as help, and hands them over in
 * file order. Only the thread that takes the blocks reads the stream. */
#pragma once

#include "ember-callgrind-scan.h"
#include "ember-reader.h"

typedef struct _EmberCallgrindFeed EmberCallgrindFeed;

EmberCallgrindFeed *ember_callgrind_feed_new(EmberReader *reader, gboolean keep_positions);
void ember_callgrind_feed_free(EmberCallgrindFeed *self);

/* The next scanned block, which lasts until the next call, or NULL at the end. */
const EmberCallgrindBlock *ember_callgrind_feed_next(EmberCallgrindFeed *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberCallgrindFeed, ember_callgrind_feed_free)
