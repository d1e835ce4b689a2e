/* What a saved analysis keeps of the workspace, as an a{sv}: the layout, the page of details, the
 * selection, the search, and the state of each view. */
#pragma once

#include "ember-view-split.h"

/* Floating. In both, @document is ready. */
GVariant *ember_workspace_state_save(EmberDocument *document, EmberViewSplit *split,
                                     GtkStack *details);
/* @state comes from a file. What does not fit is passed over. */
void ember_workspace_state_restore(GVariant *state, EmberDocument *document, EmberViewSplit *split,
                                   GtkStack *details);
