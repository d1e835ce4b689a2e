/* EmberNotebook holds the user's notes on one document, and knows whether they are all in a file.
 * They outlast every reload and every change of the runs. It emits "changed" after an edit or a
 * save. */
#pragma once

#include "ember-user-notes.h"

#define EMBER_TYPE_NOTEBOOK (ember_notebook_get_type())
G_DECLARE_FINAL_TYPE(EmberNotebook, ember_notebook, EMBER, NOTEBOOK, GObject)

EmberNotebook *ember_notebook_new(void);
/* These two are for its owner, who announces the change. A NULL @profile forgets everything. */
void ember_notebook_set_profile(EmberNotebook *self, const EmberProfile *profile);
/* Starts with the @notes of a file. */
void ember_notebook_read(EmberNotebook *self, const GArray *notes);

/* Borrowed until the next change. */
const GArray *ember_notebook_get_notes(EmberNotebook *self);
/* These two return NULL if there is no note. */
const char *ember_notebook_get_function_text(EmberNotebook *self, guint32 function);
const char *ember_notebook_get_range_text(EmberNotebook *self, EmberTimeRange range);

/* The note on the same thing as @subject, which may be none of the notebook's, or NULL. */
const EmberUserNote *ember_notebook_find(EmberNotebook *self, const EmberUserNote *subject);
/* Adds or replaces the note on that thing. A @text that is NULL or blank removes it. */
void ember_notebook_write(EmberNotebook *self, const EmberUserNote *subject, const char *text);

gboolean ember_notebook_has_unsaved_notes(EmberNotebook *self);
/* Says that @notes are now in a file. The user may have written more meanwhile. */
void ember_notebook_mark_saved(EmberNotebook *self, const GArray *notes);
