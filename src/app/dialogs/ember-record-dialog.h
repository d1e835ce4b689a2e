/* The dialog that runs a command under a profiler, shows its output, and hands over the runs.
 *
 * Actions: record.start, record.stop, record.open, record.edit. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_RECORD_DIALOG (ember_record_dialog_get_type())
G_DECLARE_FINAL_TYPE(EmberRecordDialog, ember_record_dialog, EMBER, RECORD_DIALOG, AdwWindow)

/* Each of @runs is the path of one run. With @again, they repeat the recording before. */
typedef void (*EmberRecordedFunc)(GtkWindow *parent, const char *const *runs, gboolean again);

/* With @again, the last recording starts again at once, if there was one. @done is called only if
 * there is a run to open. */
GtkWindow *ember_record_dialog_present(GtkWindow *parent, gboolean again, EmberRecordedFunc done);
