/* Saves an analysis as one .ember file: the profiles whole, the Analysis, the user's notes and the
 * state of the window. ember-inputs.h opens one, like any other file. */
#pragma once

#include "ember-inputs.h"
#include "ember-user-notes.h"

#define EMBER_SAVED_SUFFIX ".ember"

typedef enum {
  EMBER_SAVE_HELD_CODE, /* only what came with the profiles, in a .ember file or a source map */
  EMBER_SAVE_MORE_CODE, /* also the source and machine code of the functions that matter */
  EMBER_SAVE_NO_CODE,
} EmberSaveCode;

/* All that a worker needs to save one file. It owns its fields. */
typedef struct {
  EmberInputs *inputs; /* loaded with EMBER_KEEP_ALL and for_reuse */
  EmberAnalysis *analysis;
  GArray *notes;
  /* An a{sv} that comes back in EmberInputs.restored, or NULL. A string in it that is the name of a
   * part or function is redacted as that name is. Ids of functions and nodes do not last. */
  GVariant *window;

  EmberSaveCode code;
  gboolean full_command; /* without it, command lines are cut as ember-redaction.h says */
  guint64 max_size;      /* in bytes, or 0: times are made coarse, or dropped, to stay within it */
  gboolean may_update;   /* the path may be ember_inputs_get_saved_path() */
} EmberSaving;

/* Copies @analysis, whose runs are those of @inputs, and @notes. Sinks or references @window. */
EmberSaving *ember_saving_new(const EmberInputs *inputs, const EmberAnalysis *analysis,
                              const GArray *notes, GVariant *window);
void ember_saving_free(EmberSaving *self);

/* Blocks. The file appears whole or not at all. @remarks, which may be NULL, gets translated
 * sentences on what was made coarse, and on the code that went in or was not found. */
gboolean ember_saving_save(const EmberSaving *self, const char *path, GStrv *remarks,
                           GCancellable *cancellable, GError **error);

/* Whether any source or machine code came with the profiles. */
gboolean ember_inputs_hold_code(const EmberInputs *inputs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSaving, ember_saving_free)
