/* One chunk of a JFR file: its clock, types, pools of constants and events. A chunk needs nothing
 * from any other, but its types and constants may follow the events that use them, so it is held in
 * memory whole. Constants are only indexed, and are decoded when an event refers to them. */
#pragma once

#include "ember-jfr-types.h"
#include "ember-reader.h"

#define EMBER_JFR_HEADER_BYTES 68U

/* What a constant has been turned into. Each is EMBER_NONE until a caller sets it. */
typedef enum {
  EMBER_JFR_AS_NODE,
  EMBER_JFR_AS_FUNCTION,
  EMBER_JFR_AS_PART,
  EMBER_JFR_N_USES,
} EmberJfrUse;

typedef struct {
  guint64 key;
  guint32 type;   /* an index */
  guint32 offset; /* of its value in the chunk */
  guint32 as[EMBER_JFR_N_USES];
} EmberJfrConstant;

typedef struct {
  EmberReader *reader;
  EmberJfrTypes types;
  gint64 pid; /* for the caller to set */

  /* Private. */
  const guint8 *start;
  const guint8 *end;
  gint64 start_ns;
  gint64 start_ticks;
  double ticks_per_ns;
  const EmberJfrType *string_type;
  EmberJfrConstant *constants;
  guint32 n_constants;
  guint32 capacity;
  EmberIdTable index;
} EmberJfrChunk;

typedef struct {
  const guint8 *next; /* NULL before the first */
  const EmberJfrType *type;
  EmberJfrCursor body;
} EmberJfrEvent;

/* The size that the header at the start of @bytes states. */
guint64 ember_jfr_chunk_get_size(EmberText bytes);

/* @bytes start with a header, and must last until the chunk is cleared. If they @are_cut, their
 * last record may be incomplete. Returns NULL, or a translated phrase on why nothing can be read.
 * Clear the chunk either way. */
const char *ember_jfr_chunk_init(EmberJfrChunk *self, EmberReader *reader, EmberText bytes,
                                 gboolean are_cut);
void ember_jfr_chunk_clear(EmberJfrChunk *self);

/* Moves @event, which starts zeroed, to the next one in the file. That is the reader's place. */
gboolean ember_jfr_chunk_next_event(const EmberJfrChunk *self, EmberJfrEvent *event);

/* These give nanoseconds: since 1970, and in so many @ticks. */
gint64 ember_jfr_chunk_get_time(const EmberJfrChunk *self, const EmberJfrStruct *event);
gint64 ember_jfr_chunk_convert_ticks(const EmberJfrChunk *self, gint64 ticks);

/* The constant that a field refers to, or NULL. */
EmberJfrConstant *ember_jfr_chunk_find(const EmberJfrChunk *self, const EmberJfrStruct *value,
                                       EmberJfrFieldId id);
/* Decodes a field that is a struct, or the key of one. FALSE if it is absent, null or malformed. */
gboolean ember_jfr_chunk_get_struct(const EmberJfrChunk *self, const EmberJfrStruct *value,
                                    EmberJfrFieldId id, EmberJfrStruct *result);
/* A cursor at the start of a field that @value has. */
EmberJfrCursor ember_jfr_chunk_open_field(const EmberJfrChunk *self, const EmberJfrStruct *value,
                                          EmberJfrFieldId id);
/* Sets @text to a field that is a string or wraps one, as a symbol does, and returns it. It is
 * empty for any other field. */
EmberText ember_jfr_chunk_get_text(const EmberJfrChunk *self, const EmberJfrStruct *value,
                                   EmberJfrFieldId id, GString *text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberJfrChunk, ember_jfr_chunk_clear)
