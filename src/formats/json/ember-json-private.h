/* The queue between the two halves of EmberJson: ember-json-parser.c fills it with the values of
 * one chunk of input at a time, and ember-json.c hands them to the reader. */
#pragma once

#include "ember-json-ahead.h"
#include "ember-limits.h"

#include <yajl/yajl_parse.h>

/* A nested call tree takes an object and an array for each frame. */
#define EMBER_JSON_MAX_NESTING (2 * EMBER_MAX_DEPTH + 16)
#define EMBER_JSON_MAX_RECORD_VALUES (4U << 20)

typedef enum {
  INPUT_OPEN,
  INPUT_COMPLETE,
  INPUT_CUT,
  INPUT_MALFORMED,
  INPUT_SEVERAL, /* another document follows the first */
  INPUT_TOO_DEEP,
  INPUT_TOO_LARGE,
} InputState;

typedef struct {
  guint64 serial; /* its place among all values since the start */
  guint32 length;
  EmberJsonType type;
} OpenContainer;

struct _EmberJson {
  EmberStream *stream;
  EmberJsonFlawFunc on_flaw; /* may be NULL */
  gpointer flaw_data;
  yajl_handle parser;
  yajl_callbacks callbacks;
  InputState state;
  guint64 stop_offset;
  gboolean is_reporting; /* a flaw at stop_offset is being reported */

  /* What yajl is working on. Text in the queue points into the chunk where it can. */
  EmberText chunk;
  guint64 chunk_offset;
  gsize barren_bytes;  /* parsed since the last value */
  gsize stalled_bytes; /* parsed since the reader last moved */
  GStringChunk *copies;
  GStringChunk *spare_copies;
  EmberText pending_key;
  OpenContainer *open;
  guint32 n_open;
  guint32 open_capacity;
  guint32 length; /* of the innermost open container */
  /* The offsets behind the last value or bracket and behind the one before, from which broken JSON
   * is mended. The stream stays at or before them. */
  guint64 mark;
  guint64 previous_mark;
  GString *mended;

  EmberJsonAhead *ahead; /* made once the input has turned out to be large */
  guint64 record_end;    /* the offset behind the last object of a long array, or 0 */
  gboolean knows_border;
  guint64 pause_end; /* after a wrong guess, nothing is parsed ahead until this offset */
  guint64 pause;

  EmberJsonValue *queue;
  guint32 n_queued;
  guint32 n_ready; /* the last string is held back until it is sure that it ended rightly */
  guint32 capacity;
  guint32 n_settled; /* these do not point into the chunk */
  guint64 first_serial;

  /* Where the reader is. */
  guint32 position;
  gboolean offered; /* it was moved to the value there, and has not read it */
  gboolean broken;
  guint32 offset;
  GString *key;
};

/* Parses one more chunk. Returns FALSE if the input has no more to give. */
gboolean ember_json_refill(EmberJson *self);

/* After a syntax error in or before the array element with this @serial: goes on at the next object
 * that has a member named @key, as a further element, or else at the end of the array. Returns
 * FALSE if there is neither. */
gboolean ember_json_resume(EmberJson *self, guint64 serial, const char *key);

/* For a parser without a stream. @text is at @offset, and follows an element of an array. Returns
 * whether it is further elements, whole and sound, and nothing else. */
gboolean ember_json_parse_elements(EmberJson *self, EmberText text, guint64 offset);
