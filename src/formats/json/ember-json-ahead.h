/* Parses the next stretch of a long array of records on all cores. It cuts the text where one
 * record seems to end and another to begin, and gives each piece to a parser of its own. A piece
 * that is a run of whole, sound elements means the same in any array, so a wrong guess costs only
 * time. */
#pragma once

#include "ember-json.h"

/* How much text makes a full batch. */
#define EMBER_JSON_BATCH_BYTES (1U << 19)

typedef struct _EmberJsonAhead EmberJsonAhead;

EmberJsonAhead *ember_json_ahead_new(void);
void ember_json_ahead_free(EmberJsonAhead *self);

/* Learns what the border of two records looks like, from @text which begins at the closing brace of
 * one. Returns FALSE if no object follows there. */
gboolean ember_json_ahead_learn(EmberJsonAhead *self, EmberText text);
/* The offset behind the closing brace of the first border in @text, or 0. */
gsize ember_json_ahead_find_border(const EmberJsonAhead *self, EmberText text);

/* Starts on a copy of @text, which is at @offset and just behind an element of an array. Returns
 * FALSE if it holds no border. */
gboolean ember_json_ahead_start(EmberJsonAhead *self, EmberText text, guint64 offset);
gboolean ember_json_ahead_has_more(const EmberJsonAhead *self);
/* The parser of the next piece, with the piece as its chunk and its values in its queue. They last
 * until the next start. NULL if the piece was not sound, which ends the batch. */
EmberJson *ember_json_ahead_take(EmberJsonAhead *self);
