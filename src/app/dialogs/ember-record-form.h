/* The form of the Record dialog: what to run, and with which profiler and options. It shows only
 * the options that the chosen profiler takes, and keeps all of them in the settings.
 *
 * Signals: changed (), and submitted () when Enter is pressed in one of its fields. */
#pragma once

#include "ember-profiler.h"

#include <adwaita.h>

#define EMBER_TYPE_RECORD_FORM (ember_record_form_get_type())
G_DECLARE_FINAL_TYPE(EmberRecordForm, ember_record_form, EMBER, RECORD_FORM, AdwBin)

/* Whether there is something to record, and the profiler is installed. */
gboolean ember_record_form_is_complete(EmberRecordForm *self);
/* Whether it stands for what was recorded last. A process that was attached to may have ended. */
gboolean ember_record_form_repeats_last(EmberRecordForm *self);
/* Fills in @options, which are zeroed, and @n_runs. */
gboolean ember_record_form_read(EmberRecordForm *self, EmberRecordOptions *options, guint *n_runs,
                                GError **error);
/* The command or the process, for people. */
char *ember_record_form_describe(EmberRecordForm *self);
