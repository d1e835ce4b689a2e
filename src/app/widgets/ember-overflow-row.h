/* A row that never cuts a child: it leaves out those that do not fit, and then ends in a menu
 * button, from which its owner offers them all. */
#pragma once

#include <gtk/gtk.h>

#define EMBER_TYPE_OVERFLOW_ROW (ember_overflow_row_get_type())
G_DECLARE_FINAL_TYPE(EmberOverflowRow, ember_overflow_row, EMBER, OVERFLOW_ROW, GtkWidget)

/* @name is that of the button, and @fill gives it its menu each time that it opens. */
void ember_overflow_row_set_menu(EmberOverflowRow *self, const char *name,
                                 GtkMenuButtonCreatePopupFunc fill, gpointer data);
/* Words for the button, in place of its bare arrow. */
void ember_overflow_row_set_menu_label(EmberOverflowRow *self, const char *label);
/* The menu offers more than the children, so the button is there even if they all fit. */
void ember_overflow_row_set_has_more(EmberOverflowRow *self, gboolean has_more);
void ember_overflow_row_append(EmberOverflowRow *self, GtkWidget *child);
void ember_overflow_row_remove_all(EmberOverflowRow *self);
/* @child is never left out. The others are, from the last one on. */
void ember_overflow_row_keep(EmberOverflowRow *self, GtkWidget *child);
