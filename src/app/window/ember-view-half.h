/* EmberViewHalf is a row of tabs over a stack with one view of each kind.
 *
 * Signals:
 *   used ()       the user clicked in it, or moved the focus into it
 *   switched ()   the user chose another view
 *   close ()      its close button was pressed */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_VIEW_HALF (ember_view_half_get_type())
G_DECLARE_FINAL_TYPE(EmberViewHalf, ember_view_half, EMBER, VIEW_HALF, GtkBox)

EmberViewHalf *ember_view_half_new(EmberDocument *document);
/* Makes one more view. FALSE if all are there. */
gboolean ember_view_half_build_next(EmberViewHalf *self);

/* Shows the tabs that suit the document, which is ready, and the view called @wanted. It does not
 * emit "switched". */
void ember_view_half_arrange(EmberViewHalf *self, const char *wanted);
/* With @is_split it has a close button, and says whether it @is_active. With @has_corner its tabs
 * leave room for the widget of ember_view_half_get_corner(). */
void ember_view_half_set_role(EmberViewHalf *self, gboolean is_split, gboolean is_active,
                              gboolean has_corner);

GtkStack *ember_view_half_get_stack(EmberViewHalf *self);
/* An empty widget at the end of the row of tabs. */
GtkWidget *ember_view_half_get_corner(EmberViewHalf *self);
/* The view of a tab, counting from 0; NULL past the last. */
GtkWidget *ember_view_half_get_tab_view(EmberViewHalf *self, guint index);
