/* The types that a JFR chunk declares in its metadata, and the decoding of their values. Ids and
 * the order of fields differ between JVMs, so types and fields are known by name alone. */
#pragma once

#include "ember-id-table.h"
#include "ember-jfr-cursor.h"

/* The fields that the reader asks for. No other is ever decoded, which is what keeps the JVM's
 * environment, its properties and the command lines of other processes out of a profile. */
#define EMBER_JFR_FOR_EACH_FIELD(ROW)                                                              \
  ROW(ALLOCATION_SIZE, "allocationSize")                                                           \
  ROW(AMOUNT, "amount")                                                                            \
  ROW(CAUSE, "cause")                                                                              \
  ROW(COMMITTED_SIZE, "committedSize")                                                             \
  ROW(DESCRIPTOR, "descriptor")                                                                    \
  ROW(DURATION, "duration")                                                                        \
  ROW(EVENT_THREAD, "eventThread")                                                                 \
  ROW(FRAMES, "frames")                                                                            \
  ROW(HEAP_SPACE, "heapSpace")                                                                     \
  ROW(HEAP_USED, "heapUsed")                                                                       \
  ROW(HIDDEN, "hidden")                                                                            \
  ROW(JAVA_ARGUMENTS, "javaArguments")                                                             \
  ROW(JAVA_NAME, "javaName")                                                                       \
  ROW(JAVA_THREAD_ID, "javaThreadId")                                                              \
  ROW(JVM_VERSION, "jvmVersion")                                                                   \
  ROW(LINE_NUMBER, "lineNumber")                                                                   \
  ROW(LOST_SAMPLES, "lostSamples")                                                                 \
  ROW(METHOD, "method")                                                                            \
  ROW(MONITOR_CLASS, "monitorClass")                                                               \
  ROW(NAME, "name")                                                                                \
  ROW(OBJECT_CLASS, "objectClass")                                                                 \
  ROW(OS_NAME, "osName")                                                                           \
  ROW(OS_THREAD_ID, "osThreadId")                                                                  \
  ROW(PARKED_CLASS, "parkedClass")                                                                 \
  ROW(PID, "pid")                                                                                  \
  ROW(SAMPLED_THREAD, "sampledThread")                                                             \
  ROW(SAMPLES, "samples")                                                                          \
  ROW(SAMPLING_PERIOD, "samplingPeriod")                                                           \
  ROW(SIZE, "size")                                                                                \
  ROW(STACK_TRACE, "stackTrace")                                                                   \
  ROW(START_TIME, "startTime")                                                                     \
  ROW(TLAB_SIZE, "tlabSize")                                                                       \
  ROW(TRUNCATED, "truncated")                                                                      \
  ROW(TYPE, "type")                                                                                \
  ROW(VIRTUAL, "virtual")                                                                          \
  ROW(WEIGHT, "weight")

#define EMBER_JFR_LIST_FIELD(id, name) EMBER_JFR_##id,
typedef enum {
  EMBER_JFR_OTHER_FIELD,
  EMBER_JFR_FOR_EACH_FIELD(EMBER_JFR_LIST_FIELD) EMBER_JFR_N_FIELDS,
} EmberJfrFieldId;
#undef EMBER_JFR_LIST_FIELD

typedef enum {
  EMBER_JFR_STRUCT,
  EMBER_JFR_NUMBER,
  EMBER_JFR_BYTE,
  EMBER_JFR_FLOAT,
  EMBER_JFR_DOUBLE,
  EMBER_JFR_STRING,
} EmberJfrKind;

typedef struct _EmberJfrType EmberJfrType;

typedef struct {
  EmberJfrFieldId id;
  guint64 type_id;
  const EmberJfrType *type; /* NULL if the chunk does not declare it */
  gboolean is_key;          /* into the pool of its type */
  gboolean is_array;
} EmberJfrField;

struct _EmberJfrType {
  guint64 id;
  const char *name;
  EmberJfrKind kind;
  const EmberJfrField *fields;
  guint32 n_fields;
  guint8 places[EMBER_JFR_N_FIELDS]; /* by id: the place among the fields, plus one; or 0 */
};

/* A zeroed table is empty. */
typedef struct {
  EmberJfrType *types;
  guint32 n_types;

  /* Private. */
  guint32 types_capacity;
  EmberJfrField *fields;
  guint32 n_fields;
  guint32 fields_capacity;
  EmberIdTable index;
  GStringChunk *names;
} EmberJfrTypes;

/* Fills an empty table from the body of a metadata record. FALSE if that is malformed. */
gboolean ember_jfr_types_read(EmberJfrTypes *self, EmberJfrCursor body);
void ember_jfr_types_clear(EmberJfrTypes *self);
/* NULL if there is none. */
const EmberJfrType *ember_jfr_types_find(const EmberJfrTypes *self, guint64 id);

/* The known fields of one struct. Only those that its type has are set. */
typedef struct {
  const EmberJfrType *type;
  const guint8 *starts[EMBER_JFR_N_FIELDS];
  guint64 numbers[EMBER_JFR_N_FIELDS]; /* a number, a byte or a key; else 0 */
} EmberJfrStruct;

void ember_jfr_read_struct(EmberJfrCursor *cursor, const EmberJfrType *type, EmberJfrStruct *value);
void ember_jfr_skip_value(EmberJfrCursor *cursor, const EmberJfrType *type);
/* Reads what follows the first byte of a string that is not pooled. Unless @text is NULL, it gets
 * the string's first few thousand characters appended. */
void ember_jfr_read_characters(EmberJfrCursor *cursor, guint8 encoding, GString *text);

/* NULL if the struct has no such field. */
static inline const EmberJfrField *
ember_jfr_get_field(const EmberJfrStruct *value, EmberJfrFieldId id)
{
  return value->type->places[id] != 0 ? &value->type->fields[value->type->places[id] - 1] : NULL;
}

/* 0 if it has none. */
static inline gint64
ember_jfr_get_number(const EmberJfrStruct *value, EmberJfrFieldId id)
{
  return value->type->places[id] != 0 ? (gint64) value->numbers[id] : 0;
}
