/* The dialog that runs a command under Callgrind or perf, shows its output, and hands over the
 * profile. It remembers the command.
 *
 * Actions: record.start, record.stop, record.open, record.edit. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_RECORD_DIALOG (ember_record_dialog_get_type())
G_DECLARE_FINAL_TYPE(EmberRecordDialog, ember_record_dialog, EMBER, RECORD_DIALOG, AdwWindow)

typedef void (*EmberRecordedFunc)(GtkWindow *parent, const char *path, gboolean again);

/* With @again, the last command starts at once. @done is called only if there is a profile to open.
 * Returns the dialog, which closes itself. */
GtkWindow *ember_record_dialog_present(GtkWindow *parent, gboolean again, EmberRecordedFunc done);

/* Whether there is a last command. */
gboolean ember_record_has_command(void);
