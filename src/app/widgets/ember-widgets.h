/* Small things that several widgets do in the same way. */
#pragma once

#include <gtk/gtk.h>

/* Where a file of ui/ is among the resources. */
#define EMBER_RESOURCE(name) "/org/emberscope/Emberscope/" name

/* Gives a control that shows only an icon its tooltip and its accessible name. */
void ember_widget_set_name(GtkWidget *widget, const char *name);

/* Moves the focus to the content of @pane, past the controls before it, unless the focus is in the
 * pane already. FALSE if nothing there takes it. */
gboolean ember_focus_content(GtkWidget *pane);

/* Lets the labels in @toolbar end in "…", so that its view fits half of a small window. */
void ember_let_labels_shrink(GtkWidget *toolbar);

/* Marks @entry as wrong and explains why in @label; for a NULL @error, undoes both. */
void ember_show_entry_error(GtkWidget *entry, GtkLabel *label, const GError *error);

/* At most @length characters of @text, and "…" if there were more. */
char *ember_cut_text(const char *text, guint length);

/* Appends a menu item that activates @action with @target, which may be floating. */
void ember_menu_append(GMenu *menu, const char *label, const char *action, GVariant *target);
/* Returns the new section, which belongs to @menu. @label may be NULL. */
GMenu *ember_menu_append_section(GMenu *menu, const char *label);
/* @text as the label of a menu item: not too long, and with no underscore taken for a mnemonic. */
char *ember_menu_label(const char *text);

/* Shows plain text as a toast in the window that holds @widget. */
void ember_show_toast(GtkWidget *widget, const char *format, ...) G_GNUC_PRINTF(2, 3);
