/* The tables of a Firefox profile, which are objects of parallel columns. Over the versions they
 * moved from each thread to "shared", one at a time, so a thread's tables fall back on the shared
 * ones and no version number is needed. A column that is null or missing has no values, and
 * neither has a cell that the flags of its row call empty. */
#pragma once

#include "ember-jslb.h"
#include "ember-json.h"
#include "ember-reader.h"

typedef enum {
  EMBER_FIREFOX_STACK_FRAME,
  EMBER_FIREFOX_STACK_PREFIX,
  EMBER_FIREFOX_STACK_PREFIX_OFFSET, /* from version 66 */
  EMBER_FIREFOX_FRAME_FUNCTION,
  EMBER_FIREFOX_FRAME_ADDRESS,
  EMBER_FIREFOX_FRAME_LINE,
  EMBER_FIREFOX_FRAME_INLINE_DEPTH,
  EMBER_FIREFOX_FRAME_LIBRARY,  /* from version 70 */
  EMBER_FIREFOX_FRAME_FLAGS,    /* from version 71 */
  EMBER_FIREFOX_FUNCTION_FLAGS, /* from version 75 */
  EMBER_FIREFOX_FUNCTION_NAME,
  EMBER_FIREFOX_FUNCTION_FILE,
  EMBER_FIREFOX_FUNCTION_SOURCE, /* from version 58 */
  EMBER_FIREFOX_FUNCTION_LINE,
  EMBER_FIREFOX_FUNCTION_COLUMN,
  EMBER_FIREFOX_FUNCTION_RESOURCE,
  EMBER_FIREFOX_RESOURCE_LIBRARY,
  EMBER_FIREFOX_SOURCE_FILE,
  EMBER_FIREFOX_N_COLUMNS,
} EmberFirefoxColumn;

/* The bits of the two columns of flags that matter here. */
typedef enum {
  EMBER_FIREFOX_FRAME_IS_INLINED = 1 << 0,
  EMBER_FIREFOX_FRAME_HAS_ADDRESS = 1 << 1, /* and a library */
  EMBER_FIREFOX_FRAME_HAS_LINE = 1 << 4,
} EmberFirefoxFrameFlags;

typedef enum {
  EMBER_FIREFOX_FUNCTION_HAS_RESOURCE = 1 << 2,
  EMBER_FIREFOX_FUNCTION_HAS_SOURCE = 1 << 3,
  EMBER_FIREFOX_FUNCTION_HAS_LINE = 1 << 4,
  EMBER_FIREFOX_FUNCTION_HAS_COLUMN = 1 << 5,
} EmberFirefoxFunctionFlags;

/* A cell that is null, not a number, or beyond the end of its column. */
#define EMBER_FIREFOX_NULL G_MININT64

typedef struct {
  const char *path;
  const char *debug_id;
  const char *build_id;
} EmberFirefoxLibrary;

typedef struct _EmberFirefoxTables EmberFirefoxTables;

/* @slabs is NULL for plain JSON. @shared may be NULL; else it must outlive the result, and may
 * still be empty. */
EmberFirefoxTables *ember_firefox_tables_new(EmberReader *reader, const EmberJslb *slabs,
                                             const EmberFirefoxTables *shared);
void ember_firefox_tables_free(EmberFirefoxTables *self);

/* Reads the value of the member @key if it is one of the tables. */
void ember_firefox_tables_read_member(EmberFirefoxTables *self, EmberText key);

gboolean ember_firefox_tables_has_own_stacks(const EmberFirefoxTables *self);
guint32 ember_firefox_tables_count(const EmberFirefoxTables *self, EmberFirefoxColumn column);
gint64 ember_firefox_tables_get(const EmberFirefoxTables *self, EmberFirefoxColumn column,
                                gint64 row);
/* These return NULL if @index is out of range. */
const char *ember_firefox_tables_get_string(const EmberFirefoxTables *self, gint64 index);
const EmberFirefoxLibrary *ember_firefox_tables_get_library(const EmberFirefoxTables *self,
                                                            gint64 index);

/* Reads a list or a slab of numbers, each times 10 ^ @power, in place of @column, an array of
 * gint64. */
void ember_firefox_column_read(GArray **column, EmberReader *reader, const EmberJslb *slabs,
                               int power);
gint64 ember_firefox_column_get(const GArray *column, gint64 row);

/* Reads a pid or a tid; 0 if it is none. */
gint64 ember_firefox_read_id(EmberJson *json);
/* The ns in a unit of "threadCPUDelta", or 0 if that is no time. */
gint64 ember_firefox_get_cpu_unit(const EmberJsonValue *meta);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFirefoxTables, ember_firefox_tables_free)
