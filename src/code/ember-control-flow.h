/* The basic blocks of one function that ran, and how often control passed between them. It is made
 * from Callgrind's counts of instructions and jumps. It never changes, so any thread may read it.
 * Its fields are public and read-only.
 *
 * Costs follow the Snapshot. Counts follow its parts, but no filter. */
#pragma once

#include "ember-disassembly.h"

/* dot needs too long for more. */
#define EMBER_MAX_BLOCKS 150U
#define EMBER_MAX_BLOCK_EDGES 300U

/* Instructions that follow each other, all of which ran equally often. */
typedef struct {
  const EmberInstruction *instructions; /* in the Disassembly */
  guint32 n_instructions;
  gint64 self;
  gint64 inclusive;
  gint64 runs;
  gint64 entries;       /* the runs that came from no block of this function */
  gint64 exits;         /* the runs that went on to none */
  guint32 hidden_edges; /* those that a cut graph leaves out */
} EmberBlock;

typedef struct {
  guint32 from; /* blocks */
  guint32 to;
  gint64 count;
  gboolean is_jump; /* or else control fell through to the next instruction */
} EmberBlockEdge;

typedef struct {
  EmberDisassembly *disassembly;
  EmberBlock *blocks; /* by address; none if the function has no instructions that ran */
  guint32 n_blocks;
  EmberBlockEdge *edges; /* by their ends; at most one from one block to another */
  guint32 n_edges;
  guint32 heaviest; /* the block with the highest inclusive cost */
  gboolean is_cut;  /* to the heaviest blocks and edges, within the limits above */
} EmberControlFlow;

gboolean ember_profile_has_control_flow(const EmberProfile *profile);

/* Blocks for one pass over the function's cost lines. @disassembly may be bare. */
EmberControlFlow *ember_control_flow_new(const EmberDisassembly *disassembly);
EmberControlFlow *ember_control_flow_ref(const EmberControlFlow *self);
void ember_control_flow_unref(EmberControlFlow *self);

/* The block that holds the address of @position or, if that is 0, the heaviest one on its line; or
 * EMBER_NONE. */
guint32 ember_control_flow_find(const EmberControlFlow *self, const EmberPosition *position);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberControlFlow, ember_control_flow_unref)
