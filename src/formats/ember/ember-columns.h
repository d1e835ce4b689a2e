/* The tables of one run in a .ember file. Each column is a list of numbers that is packed by
 * itself, so that a reader unpacks only those that it wants. One that is missing holds zeros. A
 * text is a number in a pool. Only this folder needs it. */
#pragma once

#include "ember-protobuf.h"

/* An "ay" that is one zstd frame, and back. The first is floating. Damage gives a size of
 * G_MAXUINT64, and NULL. Check the size before unpacking. */
GVariant *ember_pack(EmberText bytes);
guint64 ember_unpacked_size(GVariant *packed);
GBytes *ember_unpack(GVariant *packed);

typedef enum {
  EMBER_POOL_NAMES,
  EMBER_POOL_DETAILS, /* wanted only with times */
  EMBER_POOL_CODE,    /* wanted only with positions */
  EMBER_N_POOLS,
} EmberPool;

typedef struct _EmberColumnWriter EmberColumnWriter;

typedef struct {
  GString *bytes;
  guint64 last;
  gboolean has_value;
} EmberOutColumn;

EmberColumnWriter *ember_column_writer_new(void);
void ember_column_writer_free(EmberColumnWriter *self);
/* Finds or adds the column "TABLE.FIELD". */
EmberOutColumn *ember_column_writer_get(EmberColumnWriter *self, const char *table,
                                        const char *field);
/* Says that @table has @n_rows more rows, each with @n_costs costs. */
void ember_column_writer_put_length(EmberColumnWriter *self, const char *table, guint32 n_rows,
                                    guint32 n_costs);
/* 0 for NULL or "". @text must last as long as the writer. */
guint32 ember_column_writer_number_text(EmberColumnWriter *self, EmberPool pool, const char *text);
/* A floating a{say}. */
GVariant *ember_column_writer_pack(EmberColumnWriter *self);
/* After that: the memory that a reader of all of it must be allowed. */
guint64 ember_column_writer_get_memory(const EmberColumnWriter *self);

/* Takes a two's complement number, and keeps it short if it is near zero on either side. */
static inline void
ember_column_put(EmberOutColumn *self, guint64 value)
{
  self->has_value |= value != 0;
  ember_proto_put_varint(self->bytes, (value << 1) ^ (0 - (value >> 63)));
}

/* Stores the difference from the value before. */
static inline void
ember_column_put_step(EmberOutColumn *self, guint64 value)
{
  ember_column_put(self, value - self->last);
  self->last = value;
}

/* No read fails: after damage, a limit or a cancellation the reader keeps the first error, and its
 * tables have no more rows. */
typedef struct _EmberColumnReader EmberColumnReader;

typedef struct {
  EmberText rest; /* its data is NULL if the column is missing */
  guint64 last;

  /* Private. */
  EmberColumnReader *reader;
  char *name;
  GBytes *bytes;
} EmberInColumn;

/* @packed is an a{say}, which may be anything that GVariant takes for one. */
EmberColumnReader *ember_column_reader_new(GVariant *packed, guint64 memory,
                                           GCancellable *cancellable);
void ember_column_reader_free(EmberColumnReader *self);
EmberInColumn *ember_column_reader_get(EmberColumnReader *self, const char *table,
                                       const char *field);
/* The counterpart of ember_column_writer_put_length(). */
guint32 ember_column_reader_take_length(EmberColumnReader *self, const char *table,
                                        guint32 n_costs);
/* The text with this @number, which came from @column. It lasts as long as the reader, and ends in
 * a NUL. */
EmberText ember_column_get_text(EmberInColumn *column, EmberPool pool, guint64 number);
gboolean ember_column_reader_has_failed(const EmberColumnReader *self);
gboolean ember_column_reader_check(EmberColumnReader *self, GError **error);

/* Fails the reader, as the last value of the column cannot be right. */
void ember_column_reject(EmberInColumn *self);

static inline guint64
ember_column_take(EmberInColumn *self)
{
  guint64 value = 0;

  if (self->rest.data != NULL && !ember_proto_take_varint(&self->rest, &value))
    ember_column_reject(self);
  return (value >> 1) ^ (0 - (value & 1));
}

static inline guint64
ember_column_take_step(EmberInColumn *self)
{
  return self->last += ember_column_take(self);
}

/* Whether @value, from this column, is below @limit. If not, the reader fails. */
static inline gboolean
ember_column_check(EmberInColumn *self, guint64 value, guint64 limit)
{
  if (G_LIKELY(value < limit))
    return TRUE;
  ember_column_reject(self);
  return FALSE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberColumnWriter, ember_column_writer_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberColumnReader, ember_column_reader_free)
