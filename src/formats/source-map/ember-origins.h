/* Where the functions and lines of a generated script came from, by one source map.
 *
 * An engine places a function at its parameters, and a map names identifiers, not functions. So a
 * function's name is that of the identifier that the engine named it after, a little further left.
 * The script and the embedded sources, where they are at hand, confirm each step. That is also how
 * a script or a map of another build is found out. */
#pragma once

#include "ember-profile.h"
#include "ember-script.h"
#include "ember-source-map.h"

typedef struct _EmberOrigins EmberOrigins;

typedef enum {
  EMBER_ORIGIN_NONE, /* the map says nothing of it, as for a bundler's own code */
  EMBER_ORIGIN_FOUND,
  EMBER_ORIGIN_MISFIT, /* what the map says cannot be true of this build */
} EmberOriginState;

typedef struct {
  EmberOriginState state;
  /* If it was found. */
  const EmberSegment *segment;
  const char *name; /* lasts until the next call */
} EmberOrigin;

/* Whether @script has @function where the profile says. */
gboolean ember_script_has_function(const EmberScript *script, const EmberFunctionInfo *function);

/* Both must outlast the result. @script may be NULL. */
EmberOrigins *ember_origins_new(const EmberSourceMap *map, const EmberScript *script);
void ember_origins_free(EmberOrigins *self);

/* @function has a line and a column. */
EmberOrigin ember_origins_find_function(EmberOrigins *self, const EmberFunctionInfo *function);
/* A segment whose source and line are those of @line, from 1, of @function. NULL if that holds code
 * of many lines, as in a minified script: profiles have no columns to tell those apart. */
const EmberSegment *ember_origins_find_line(const EmberOrigins *self,
                                            const EmberFunctionInfo *function, guint32 line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberOrigins, ember_origins_free)
