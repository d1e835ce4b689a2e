/* Which tables a Profile is in a .ember file. Those that mirror a struct are described here once,
 * for the writer and the reader: a new field takes one line in ember-saved-tables.c, and reads as 0
 * or "" from earlier files. Only this folder needs it. */
#pragma once

#include "ember-builder.h"
#include "ember-columns.h"
#include "ember-cost-lines.h"

#define EMBER_MAX_SAVED_FIELDS 20U

typedef enum {
  EMBER_SAVED_NAME,   /* a string in the pool of names */
  EMBER_SAVED_DETAIL, /* one in that of details */
  EMBER_SAVED_UINT,   /* 32 bits: an id, an enum, flags or a boolean */
  EMBER_SAVED_INT64,
  EMBER_SAVED_DOUBLE, /* finite */
} EmberSavedType;

typedef struct {
  const char *name;
  gsize offset;
  EmberSavedType type;
  gboolean in_steps; /* as differences from the row before */
  guint64 limit;     /* unless it is 0, all values are below it, and none is negative */
} EmberSavedField;

typedef struct {
  const char *name;
  EmberSavedField fields[EMBER_MAX_SAVED_FIELDS]; /* up to the first without a name */
} EmberSavedTable;

/* Rows of the tables that have no struct of their own in a Profile. */
typedef struct {
  const char *text;
  gboolean is_damage;
} EmberSavedWarning;

/* Which of a part's tables of rows has which name, in the order of ember_part_get_table(). */
extern const char *const ember_saved_row_tables[];

/* The columns that such a table has in one part, beside those of its costs. */
typedef enum {
  EMBER_SAVED_COUNTS = 1 << 0,
  EMBER_SAVED_TIMES = 1 << 1,
} EmberSavedColumns;

extern const EmberSavedTable ember_saved_profile;
extern const EmberSavedTable ember_saved_notes;
extern const EmberSavedTable ember_saved_formulas;
extern const EmberSavedTable ember_saved_warnings;
extern const EmberSavedTable ember_saved_events;
extern const EmberSavedTable ember_saved_functions;
extern const EmberSavedTable ember_saved_locations;
extern const EmberSavedTable ember_saved_edges;
extern const EmberSavedTable ember_saved_objects;
extern const EmberSavedTable ember_saved_parts;
extern const EmberSavedTable ember_saved_location_costs;
extern const EmberSavedTable ember_saved_cost_lines;
extern const EmberSavedTable ember_saved_series;
extern const EmberSavedTable ember_saved_marks;
extern const EmberSavedTable ember_saved_values;

/* A sample's length is stored as its difference from its cost in this event, or EMBER_NONE. */
guint32 ember_saved_find_timer(const EmberProfile *profile);
/* The name of the field with the costs of @event. */
char *ember_saved_name_costs(guint32 event);

void ember_saved_write_profile(EmberColumnWriter *columns, const EmberProfile *profile,
                               gboolean with_code);
/* Fills an empty @builder. Damage fails @columns. */
void ember_saved_read_profile(EmberColumnReader *columns, EmberBuilder *builder,
                              gboolean keep_order);
