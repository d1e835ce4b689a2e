/* How a profile's addresses translate to those of a program or library, and which stretches of it
 * hold a function's costs.
 *
 * Callgrind writes the file's own addresses, and so does a reader that resolves them itself. Other
 * profiles have those, or offsets into the file, or addresses in the running process, and do not
 * say which. The file's segments and symbols then decide. */
#pragma once

#include "ember-annotation.h"
#include "ember-code-files.h"

typedef struct {
  guint64 bias; /* added to a profile's address; it may wrap around */
  /* If not 0, a function of at most a page starts here, and processes had it on different pages. */
  guint64 window;
  /* A caller's address is the one that its call returns to, and not one inside the call. */
  gboolean has_return_addresses;
} EmberTranslation;

/* The file's own address for one of the profile. */
guint64 ember_translate_address(EmberTranslation translation, guint64 address);

/* Blocks, and returns the object of a sampled @annotation by instruction, as
 * ember_code_open_object() does. */
EmberObject *ember_map_samples(const EmberAnnotation *annotation, const EmberFileFinder *finder,
                               EmberTranslation *translation, GCancellable *cancellable,
                               GError **error);

/* Whether a stack's address in @caller, with @callee below it, is one that a call returns to. The
 * instruction before it says whether it @follows_system_call. */
gboolean ember_is_return_address(EmberTranslation translation, const EmberProfile *profile,
                                 guint32 caller, guint32 callee, gboolean follows_system_call);

/* These return EmberRanges, in order and apart. */

/* The ranges of all that ran, so that a rare event such as a cache miss is seen among the code
 * around it. */
GArray *ember_list_executed_ranges(const EmberAnnotation *annotation);
/* Samples fall on few instructions, so this is all of the functions around them. */
GArray *ember_list_sampled_ranges(const EmberAnnotation *annotation, EmberObject *object,
                                  EmberTranslation translation);
