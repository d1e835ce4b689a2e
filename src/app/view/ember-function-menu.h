/* The context menu that every view has for a function: filters on it, on its file and on its
 * object, the views that can show it, and copying. */
#pragma once

#include "ember-document.h"
#include "ember-widgets.h"

/* Both return a popover that has no parent yet and carries its own actions. @stack and @extra are
 * as for ember_view_popup_function_menu(). */
GtkWidget *ember_function_menu_new(EmberDocument *document, guint32 function, const char *stack,
                                   GMenuModel *extra);
/* For a file or an object by itself. */
GtkWidget *ember_field_menu_new(EmberDocument *document, EmberField field, const char *text);
