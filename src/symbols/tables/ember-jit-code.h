/* The code that a process generated while it ran, from a perf map or a jitdump. A jitdump says when
 * each piece was made, so an address that was used again gets the right name for its time. A map
 * has only the order of its lines, which are dated by the samples that fall into them. */
#pragma once

#include "ember-intervals.h"

typedef struct _EmberJitCode EmberJitCode;

typedef struct {
  const char *name;
  const char *file; /* of its first line; NULL if it has no lines */

  /* Private. */
  guint64 time;
  guint32 first_line;
  guint32 n_lines;
} EmberJitFunction;

EmberJitCode *ember_jit_code_new(void);
void ember_jit_code_free(EmberJitCode *self);

/* These read what they can, copy it, and return whether they found any code. */
gboolean ember_jit_code_add_map(EmberJitCode *self, EmberText map);
gboolean ember_jit_code_add_dump(EmberJitCode *self, EmberText dump);
/* Call this before any lookup. */
void ember_jit_code_finish(EmberJitCode *self);

/* Whether some address held different code at known times. */
gboolean ember_jit_code_depends_on_time(const EmberJitCode *self);

/* The code that was last put at @address up to @time, else the first after it; or NULL. */
const EmberJitFunction *ember_jit_code_find(const EmberJitCode *self, guint64 address, guint64 time,
                                            EmberRange *range);
/* What ember_jit_code_follow() says of its result. */
typedef enum {
  EMBER_JIT_PROVISIONAL = 1 << 0,      /* later code will take this address */
  EMBER_JIT_ENDS_PROVISIONAL = 1 << 1, /* that has happened to an earlier result */
} EmberJitTurn;

/* The code of a map at @address, for samples that come in order of time; or NULL. */
const EmberJitFunction *ember_jit_code_follow(EmberJitCode *self, guint64 address,
                                              EmberRange *range, EmberJitTurn *turn);
/* The line at @offset into @function and its @file, or 0. */
guint32 ember_jit_code_find_line(const EmberJitCode *self, const EmberJitFunction *function,
                                 guint64 offset, const char **file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberJitCode, ember_jit_code_free)
