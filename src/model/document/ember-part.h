/* EmberPart is one thread, process, dump or file of a document: an item of
 * ember_document_get_parts(). Its properties are number, name, cost and active; the last can be
 * set, which makes the document compute new Snapshots. */
#pragma once

#include "ember-document.h"
#include "ember-lazy-list.h"

#define EMBER_TYPE_PART (ember_part_get_type())
G_DECLARE_FINAL_TYPE(EmberPart, ember_part, EMBER, PART, EmberLazyItem)

/* NULL once the document has no such part. */
const EmberPartInfo *ember_part_get_info(EmberPart *self);
/* Its whole cost in the event on show, whether or not it is active. */
gint64 ember_part_get_cost(EmberPart *self);
gboolean ember_part_get_active(EmberPart *self);
void ember_part_set_active(EmberPart *self, gboolean active);

/* For the document, which keeps its length up to date and empties it before it goes. */
EmberLazyList *ember_part_list_new(EmberDocument *document);
