/* The stacks of one thread of a raw Gecko profile, whose frames are strings that say where they
 * are: "NAME (URL:LINE:COLUMN)", an address, or a label. */
#pragma once

#include "ember-firefox-tables.h"

typedef struct {
  guint64 start;
  guint64 end;
  const char *path;
} EmberGeckoLibrary;

/* Columns, any of which may be NULL. */
typedef struct {
  EmberFirefoxTables *strings;
  GArray *prefixes; /* these two are by stack */
  GArray *frames;
  GArray *places; /* these two are by frame */
  GArray *lines;
} EmberGeckoStacks;

void ember_gecko_stacks_clear(EmberGeckoStacks *self);

/* The builder's node for each stack in the column @samples. @libraries are in order of address. */
guint32 *ember_gecko_stacks_resolve(const EmberGeckoStacks *self, EmberReader *reader,
                                    const GArray *libraries, const GArray *samples);
