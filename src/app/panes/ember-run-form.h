/* A popover that edits one run of a comparison: its name or, where the sides are two views of one
 * profile, that side's parts and time range. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_RUN_FORM (ember_run_form_get_type())
G_DECLARE_FINAL_TYPE(EmberRunForm, ember_run_form, EMBER, RUN_FORM, GtkPopover)

/* It must close with the document's profile, which ember_view_popup() sees to. */
GtkWidget *ember_run_form_new(EmberDocument *document, guint run);
