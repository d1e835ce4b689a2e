/* A source map, as ECMA-426 defines it: which place of which source each piece of a generated
 * script came from. An index map is flattened. Lines and columns count from 0, columns in UTF-16
 * units. */
#pragma once

#include "ember-json.h"

/* For a map, and for a script. */
#define EMBER_MAX_MAP_BYTES (256U << 20)

typedef struct {
  guint32 line; /* these two in the script */
  guint32 column;
  guint32 source; /* EMBER_NONE where the script came from no source */
  guint32 source_line;
  guint32 source_column;
  guint32 name; /* EMBER_NONE if it has none */
} EmberSegment;

typedef struct {
  EmberText root; /* what goes in front of the URL */
  EmberText url;
  EmberText content;   /* its data is NULL unless the map embeds it */
  gboolean is_ignored; /* it is someone else's code */
} EmberMapSource;

/* The fields are public and read-only. */
typedef struct {
  EmberText file;         /* the script that it is for, if it says */
  EmberText debug_id;     /* which build of that, if it says */
  GArray *sources;        /* EmberMapSource */
  GArray *names;          /* EmberText */
  EmberSegment *segments; /* in the order of the script */
  guint32 n_segments;

  /* Private. */
  guint32 capacity;
  EmberStream *stream;
  EmberJson *json; /* owns the texts */
} EmberSourceMap;

/* The message of an error is a phrase that names no file. */
EmberSourceMap *ember_source_map_parse(GBytes *bytes, GError **error);
void ember_source_map_free(EmberSourceMap *self);

/* The number of segments that start before this place in the script. */
guint32 ember_source_map_count_before(const EmberSourceMap *self, guint32 line, guint32 column);

/* The path or URL of a source. @folder is that of the map. */
char *ember_source_map_locate(const EmberSourceMap *self, guint32 source, const char *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSourceMap, ember_source_map_free)
