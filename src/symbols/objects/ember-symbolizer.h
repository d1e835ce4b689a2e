/* Turns the addresses of one recording into functions and locations of its Profile. A reader adds
 * the objects that were mapped, resolves each distinct address, and finishes. Objects are opened
 * only when an address falls into them.
 *
 * An address is given as an object and an offset. For a mapped file or the vDSO, the offset is the
 * place in the file: the address, less the mapping's start, plus the mapping's offset. For the
 * kernel, a module or JIT code it is the address itself.
 *
 * The calls that add objects are for any thread. The others write to the builder, and so are for
 * one thread at a time. */
#pragma once

#include "ember-builder.h"
#include "ember-mapped-file.h"
#include "ember-object.h"

/* The time of a sample whose clock is not that of the jitdump: the latest code counts. */
#define EMBER_LATEST_CODE G_MAXUINT64
/* The same, from a reader that resolves a process's samples in order of time, from its start. They
 * then show how far its perf map had been written. */
#define EMBER_CODE_SO_FAR (G_MAXUINT64 - 1)

typedef struct _EmberSymbolizer EmberSymbolizer;

/* Files are also looked for beside @profile_path. @options must outlast the symbolizer. */
EmberSymbolizer *ember_symbolizer_new(EmberBuilder *builder, const EmberSymbolOptions *options,
                                      const char *profile_path, GCancellable *cancellable);
/* Frees the objects too, so unwinders go first. */
void ember_symbolizer_free(EmberSymbolizer *self);

/* These find or add an object, which belongs to the symbolizer. A @build_id is bytes, and is empty
 * if the recording has none. */

/* A program, a library or "[vdso]". */
EmberObject *ember_symbolizer_add_file(EmberSymbolizer *self, const char *path, EmberText build_id);
/* A program or library of which the recording has no build id, but a mapping. */
EmberObject *ember_symbolizer_add_mapped_file(EmberSymbolizer *self, const char *path,
                                              const EmberMappedFile *mapped);
/* Whether another file took the place of this one before the recording ended. */
gboolean ember_symbolizer_was_replaced(const EmberSymbolizer *self, const char *path,
                                       const EmberMappedFile *mapped);
/* A mapped program that the user has named, by an absolute path. It may be newer than the
 * profile. */
EmberObject *ember_symbolizer_add_chosen_file(EmberSymbolizer *self, const char *path,
                                              const EmberMappedFile *mapped);
/* The symbol @reference, such as "_text", was at @address, which is 0 if that was hidden. @release
 * is that of uname, or NULL. */
EmberObject *ember_symbolizer_add_kernel(EmberSymbolizer *self, EmberText build_id,
                                         const char *release, const char *reference,
                                         guint64 address);
/* A module of @kernel that was loaded at @start. @path is its file, or "[name]". */
EmberObject *ember_symbolizer_add_module(EmberSymbolizer *self, EmberObject *kernel,
                                         const char *path, EmberText build_id, guint64 start);
/* The code that a process generated, as named by its perf-PID.map and by @jitdump, which is the
 * path of a file that it mapped, or NULL. One call with that path is enough. */
EmberObject *ember_symbolizer_add_jit(EmberSymbolizer *self, guint32 pid, const char *jitdump);

typedef struct {
  const guint32 *locations; /* the function, then those inlined there; valid until the next call */
  guint32 length;           /* at least 1 */
  /* With EMBER_CODE_SO_FAR: the address is used again later, so these frames hold only until a
   * result says that it ends the provisional ones before it. */
  gboolean is_provisional;
  gboolean ends_provisional;
} EmberResolved;

/* The frames at an offset, outermost first. Give a return address less 1, so that it lies in the
 * call. @object is NULL for an address that is in no mapping. @time, in ns of CLOCK_MONOTONIC,
 * matters only where ember_object_depends_on_time(); or it is one of the two values above. */
EmberResolved ember_symbolizer_resolve(EmberSymbolizer *self, EmberObject *object, guint64 offset,
                                       guint64 time);

/* For a format that may have names of its own. It is ember_symbolizer_add_file() with a @build_id
 * in hexadecimal, and the profile gets that id even if no address is resolved. Without an id it
 * returns NULL: such a profile is often from another machine, whose files have the same paths. */
EmberObject *ember_symbolizer_add_build(EmberSymbolizer *self, EmberText path, EmberText build_id);

/* Tells the profile which builds its addresses belong to, and warns of those that were not found.
 * Call it once, after the last part was added. */
void ember_symbolizer_finish(EmberSymbolizer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSymbolizer, ember_symbolizer_free)
