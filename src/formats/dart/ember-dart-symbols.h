/* The tables of a Dart profile: functions, compiled code, DevTools' stack frames and tags. A reply
 * lists far more than its samples use, so an entry reaches the builder only when it is needed. */
#pragma once

#include "ember-json.h"
#include "ember-reader.h"
#include "ember-stack-builder.h"

typedef enum {
  EMBER_DART_FUNCTIONS,
  EMBER_DART_CODES,
  EMBER_DART_FRAMES, /* DevTools: the nodes of a call tree, each with its parent */
  EMBER_DART_TAGS,
  EMBER_DART_N_TABLES,
} EmberDartTable;

/* The tag at the outer end of a stack that the VM cut short. */
#define EMBER_DART_TRUNCATED "[Truncated]"

typedef struct _EmberDartSymbols EmberDartSymbols;

EmberDartSymbols *ember_dart_symbols_new(EmberReader *reader);
void ember_dart_symbols_free(EmberDartSymbols *self);

/* Each reads the value of the member that holds its table. */
void ember_dart_symbols_read_functions(EmberDartSymbols *self);
void ember_dart_symbols_read_codes(EmberDartSymbols *self);
void ember_dart_symbols_read_frames(EmberDartSymbols *self);

/* These return an index into their table. A frame may be named before it is read. */
guint32 ember_dart_symbols_find_frame(EmberDartSymbols *self, EmberText id);
guint32 ember_dart_symbols_add_tag(EmberDartSymbols *self, EmberText name);

guint32 ember_dart_symbols_count(const EmberDartSymbols *self, EmberDartTable table);
/* The name of an entry if it is a tag, else NULL. */
const char *ember_dart_symbols_get_tag(const EmberDartSymbols *self, EmberDartTable table,
                                       guint32 index);

/* After all tables are read: says whether compiled code stands for itself or for its function. */
void ember_dart_symbols_finish(EmberDartSymbols *self, EmberGranularity granularity);

/* The builder's node for an entry below @parent; for a frame, with all its callers in between. An
 * index out of range gives EMBER_UNKNOWN_FUNCTION and a warning. */
guint32 ember_dart_symbols_add_node(EmberDartSymbols *self, guint32 parent, EmberDartTable table,
                                    guint32 index);

/* Adds the ticks of each address of compiled code to @part. */
void ember_dart_symbols_add_location_costs(EmberDartSymbols *self, guint32 part);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberDartSymbols, ember_dart_symbols_free)
