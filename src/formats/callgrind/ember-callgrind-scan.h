/* The syntax of the Callgrind format: turns a block of whole lines into items. It knows nothing of
 * names, functions or parts, so blocks can be scanned side by side. */
#pragma once

#include "ember-basics.h"

#include <stdbool.h>

/* Readable bytes that must follow a block's text, so that it can be read a word at a time. */
#define EMBER_CALLGRIND_PADDING 64

typedef enum {
  /* These have a name. */
  EMBER_CALLGRIND_OBJECT,
  EMBER_CALLGRIND_FILE,
  EMBER_CALLGRIND_INLINED_FILE,
  EMBER_CALLGRIND_FUNCTION,
  EMBER_CALLGRIND_CALL_OBJECT,
  EMBER_CALLGRIND_CALL_FILE,
  EMBER_CALLGRIND_CALL_FUNCTION,
  EMBER_CALLGRIND_CONTEXT_FUNCTION, /* frfn=, which matters only as it may define a name */
  EMBER_CALLGRIND_JUMP_FILE,
  EMBER_CALLGRIND_JUMP_FUNCTION,
  /* These have a target, and change the meaning of the next cost line. */
  EMBER_CALLGRIND_CALLS,
  EMBER_CALLGRIND_JUMP,
  EMBER_CALLGRIND_BRANCH,

  EMBER_CALLGRIND_COSTS,
  EMBER_CALLGRIND_HEADER,

  /* Faults. */
  EMBER_CALLGRIND_UNKNOWN_LINE,
  EMBER_CALLGRIND_BAD_COSTS,
  EMBER_CALLGRIND_BAD_TARGET,
  EMBER_CALLGRIND_EXTRA_COSTS,
  EMBER_CALLGRIND_TOO_LARGE,
} EmberCallgrindKind;

/* A position as written: each half is absolute, or to be added to that of the last cost line. */
typedef struct {
  guint64 address;
  guint64 line;
  bool address_is_relative;
  bool line_is_relative;
} EmberCallgrindStep;

/* "(12) main", "(12)" or "main". */
typedef struct {
  EmberText text;
  guint64 id;
  guint32 hash; /* of the text, unless that is empty */
  bool has_id;
} EmberCallgrindName;

typedef struct {
  EmberCallgrindKind kind;
  guint32 line; /* in the block, from 0 */
  union {
    EmberCallgrindName name;
    struct {
      EmberCallgrindStep step;
      gint64 count;
      gint64 executed;
    } target;
    struct {
      EmberCallgrindStep step;
      guint32 first; /* in the block's costs */
      guint32 length;
    } costs;
    struct {
      EmberText key;
      EmberText value;
    } header;
  };
} EmberCallgrindItem;

/* What the last positions: and events: lines said about the columns of a cost line. */
typedef struct {
  guint32 n_positions;
  guint32 address_column; /* EMBER_NONE if there is none, like the next */
  guint32 line_column;
  guint32 n_events;
} EmberCallgrindColumns;

#define EMBER_CALLGRIND_DEFAULT_COLUMNS ((EmberCallgrindColumns){ 1, EMBER_NONE, 0, 0 })

typedef struct {
  char *text; /* ends with a line break */
  gsize length;
  gsize text_capacity;
  gboolean unterminated; /* it is the input's last line alone, and the line break was added */

  EmberCallgrindItem *items;
  guint32 n_items;
  guint32 item_capacity;
  gint64 *costs;
  gsize n_costs;
  gsize cost_capacity;
  guint32 n_lines;
  gboolean has_jumps; /* whether or not they became items */
} EmberCallgrindBlock;

/* Fills the items of @block, starting from @columns and leaving them as they are at its end.
 * Unless @keep_positions, jumps are left out and a function's self costs may come as one sum. */
void ember_callgrind_scan(EmberCallgrindBlock *block, EmberCallgrindColumns *columns,
                          gboolean keep_positions);

void ember_callgrind_block_clear(EmberCallgrindBlock *block);
