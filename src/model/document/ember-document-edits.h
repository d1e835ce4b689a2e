/* The usual edits of a document's Analysis, in the terms of the profile on show. Each is an
 * ember_document_edit() and an ember_document_apply(). Those of the runs of a comparison are in
 * ember-document-runs.h. */
#pragma once

#include "ember-document.h"

/* An Analysis with no runs, and the choices of @self that belong to no profile. */
EmberAnalysis *ember_document_edit_anew(EmberDocument *self);
/* Forgets what was open, and loads @paths as one profile. */
void ember_document_open(EmberDocument *self, const char *const *paths);
/* Adds to the last candidate, which is read again. It needs ember_document_can_reload(). */
void ember_document_add_files(EmberDocument *self, const char *const *paths);

/* @active has one byte a part. */
void ember_document_set_active_parts(EmberDocument *self, const guint8 *active);
guint32 ember_document_count_active_parts(EmberDocument *self);

void ember_document_set_event(EmberDocument *self, const char *name);
/* NULL for none. */
void ember_document_set_second_event(EmberDocument *self, const char *name);

void ember_document_add_filter(EmberDocument *self, const EmberFilter *filter);
void ember_document_remove_filter(EmberDocument *self, guint index);
/* The time range goes too. */
void ember_document_clear_filters(EmberDocument *self);
/* As in EmberQuery: on the profile's clock, with G_MININT64 and G_MAXINT64 for no bound. */
void ember_document_set_time_range(EmberDocument *self, gint64 from, gint64 to);
/* Whether there is a filter or a time range. */
gboolean ember_document_is_filtered(EmberDocument *self);
