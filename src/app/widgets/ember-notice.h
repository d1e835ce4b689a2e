/* EmberNotice explains why there is nothing to show. Unlike AdwStatusPage it takes plain text, and
 * is small enough for a pane of a few rows. */
#pragma once

#include <gtk/gtk.h>

#define EMBER_TYPE_NOTICE (ember_notice_get_type())
G_DECLARE_FINAL_TYPE(EmberNotice, ember_notice, EMBER, NOTICE, GtkWidget)

/* Any but @title may be NULL. @command is a command line that can be selected and copied. */
void ember_notice_set(EmberNotice *self, const char *icon_name, const char *title,
                      const char *description, const char *command);
const char *ember_notice_get_title(EmberNotice *self);
