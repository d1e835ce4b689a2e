/* The meaning of a Callgrind file's body lines: follows the current object, file, function and
 * position, expands compressed names, and gives the costs to the builder. */
#pragma once

#include "ember-callgrind-header.h"
#include "ember-callgrind-scan.h"
#include "ember-reader.h"

typedef struct _EmberCallgrindBody EmberCallgrindBody;

/* @header must outlive the body. */
EmberCallgrindBody *ember_callgrind_body_new(EmberReader *reader,
                                             const EmberCallgrindHeader *header,
                                             gboolean keep_positions);
void ember_callgrind_body_free(EmberCallgrindBody *self);

/* Starts the part that the header has just added. */
void ember_callgrind_body_begin_part(EmberCallgrindBody *self, guint32 part);
void ember_callgrind_body_end_part(EmberCallgrindBody *self);

/* A hint that @item will be read soon. */
void ember_callgrind_body_expect(const EmberCallgrindBody *self, const EmberCallgrindItem *item);
void ember_callgrind_body_read_name(EmberCallgrindBody *self, const EmberCallgrindItem *item);
void ember_callgrind_body_read_target(EmberCallgrindBody *self, const EmberCallgrindItem *item);
/* @columns are the item's costs. */
void ember_callgrind_body_read_costs(EmberCallgrindBody *self, const EmberCallgrindItem *item,
                                     const gint64 *columns);

/* Forgets the call or jump that waits for its cost line. Returns whether it was a call. */
gboolean ember_callgrind_body_drop_target(EmberCallgrindBody *self);
/* The sum of the self costs of the part that has just ended. */
gint64 ember_callgrind_body_get_total(const EmberCallgrindBody *self, guint32 event);
