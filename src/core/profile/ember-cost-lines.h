/* A graph part's costs by line and address. They are most of a large Callgrind file and are
 * looked at one function at a time, so they stay packed until then. */
#pragma once

#include "ember-profile.h"

typedef struct {
  const char *file;
  guint32 line;    /* 0 if unknown */
  guint64 address; /* 0 if unknown */
} EmberPosition;

typedef enum {
  EMBER_COST_LINE_SELF,
  EMBER_COST_LINE_CALL,
  EMBER_COST_LINE_JUMP,
  EMBER_COST_LINE_BRANCH, /* a conditional jump */
} EmberCostLineKind;

typedef struct {
  EmberCostLineKind kind;
  guint32 function;
  EmberPosition position;
  const gint64 *costs; /* by event id: self, or a call's inclusive cost */
  guint32 n_costs;
  guint32 target_function; /* of a call or jump */
  EmberPosition target;
  gint64 count;    /* calls made, or jumps taken */
  gint64 executed; /* how often a branch was reached */
} EmberCostLine;

typedef void (*EmberCostLineFunc)(const EmberCostLine *cost_line, gpointer user_data);

/* Unpacks the records of @function, or of all for EMBER_NONE, in file order. One position may
 * come several times, and costs that are zero may be left off the end. @self may be NULL. */
void ember_cost_lines_foreach(const EmberCostLines *self, guint32 function, EmberCostLineFunc func,
                              gpointer user_data);

/* How the ids of one profile translate to another's. */
typedef struct {
  const guint32 *functions;
  const guint32 *events;
  EmberStrings *strings; /* the pool of the new profile */
} EmberRemap;

/* Returns the same records under new ids. The packed bytes are shared, not copied. */
EmberCostLines *ember_cost_lines_remap(const EmberCostLines *self, const EmberRemap *remap);
/* Multiplies the costs of @event. @self may be NULL. */
void ember_cost_lines_scale(EmberCostLines *self, guint32 event, gint64 factor);
/* Moves the records of @other, which uses the same ids, behind those of @self, and frees it. */
void ember_cost_lines_absorb(EmberCostLines *self, EmberCostLines *other);
void ember_cost_lines_free(EmberCostLines *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberCostLines, ember_cost_lines_free)

typedef struct _EmberCostLinePacker EmberCostLinePacker;

EmberCostLinePacker *ember_cost_line_packer_new(void);
/* The files of @cost_line must be interned in the profile that will own the result, and
 * for self cost its fields from target_function on are not read. Returns about
 * how many bytes the record takes. */
gsize ember_cost_line_packer_add(EmberCostLinePacker *self, const EmberCostLine *cost_line);
/* Frees the packer and returns its records. */
EmberCostLines *ember_cost_line_packer_finish(EmberCostLinePacker *self);
