/* The panes of a window that has a profile: the function list and the parts on the left, the views
 * on the right, and the details of the selected function below them. It remembers their sizes and
 * which of them are on show. */
#pragma once

#include "ember-view-layout.h"
#include "ember-view.h"

#define EMBER_TYPE_WORKSPACE (ember_workspace_get_type())
G_DECLARE_FINAL_TYPE(EmberWorkspace, ember_workspace, EMBER, WORKSPACE, AdwBin)

/* @width and @height are the room that it can expect. */
EmberWorkspace *ember_workspace_new(EmberDocument *document, int width, int height);
void ember_workspace_save_layout(EmberWorkspace *self);

/* Floating; see ember-workspace-state.h. The document is ready. */
GVariant *ember_workspace_get_state(EmberWorkspace *self);

/* See ember-page-actions.h. */
GActionGroup *ember_workspace_get_actions(EmberWorkspace *self);
