/* A graph part's costs by line and address. They are most of a large Callgrind file and are
 * looked at one function at a time, so they stay packed until then. */
#pragma once

#include "ember-profile.h"

typedef struct {
  const char *file;
  guint32 line;    /* 0 if unknown */
  guint64 address; /* 0 if unknown */
} EmberPlace;

typedef enum {
  EMBER_POSITION_SELF,
  EMBER_POSITION_CALL,
  EMBER_POSITION_JUMP,
  EMBER_POSITION_BRANCH, /* a conditional jump */
} EmberPositionKind;

typedef struct {
  EmberPositionKind kind;
  guint32 function;
  EmberPlace place;
  const gint64 *costs; /* by event id: self, or a call's inclusive cost */
  guint32 n_costs;
  guint32 target_function; /* of a call or jump */
  EmberPlace target;
  gint64 count;    /* calls made, or jumps taken */
  gint64 executed; /* how often a branch was reached */
} EmberPosition;

typedef void (*EmberPositionFunc)(const EmberPosition *position, gpointer user_data);

/* Unpacks the records of @function, or of all for EMBER_NONE, in file order. One place may come
 * several times, and costs that are zero may be left off the end. @self may be NULL. */
void ember_positions_foreach(const EmberPositions *self, guint32 function, EmberPositionFunc func,
                             gpointer user_data);

/* How the ids of one profile translate to another's. */
typedef struct {
  const guint32 *functions;
  const guint32 *events;
  EmberStrings *strings; /* the pool of the new profile */
} EmberRemap;

/* Returns the same records under new ids. The packed bytes are shared, not copied. */
EmberPositions *ember_positions_remap(const EmberPositions *self, const EmberRemap *remap);
/* Multiplies the costs of @event. @self may be NULL. */
void ember_positions_scale(EmberPositions *self, guint32 event, gint64 factor);
/* Moves the records of @other, which uses the same ids, behind those of @self, and frees it. */
void ember_positions_absorb(EmberPositions *self, EmberPositions *other);
void ember_positions_free(EmberPositions *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPositions, ember_positions_free)

typedef struct _EmberPositionPacker EmberPositionPacker;

EmberPositionPacker *ember_position_packer_new(void);
/* The files of @position must be interned in the profile that will own the result, and
 * for self cost its fields from target_function on are not read. Returns about
 * how many bytes the record takes. */
gsize ember_position_packer_add(EmberPositionPacker *self, const EmberPosition *position);
/* Frees the packer and returns its records. */
EmberPositions *ember_position_packer_finish(EmberPositionPacker *self);
