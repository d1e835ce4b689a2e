/* EmberPageActions are the actions on one document and its workspace: history, undo, events, the
 * switches of its Analysis, export. They keep themselves enabled as the document changes. The
 * workspace offers them under "win.", so a pane always acts on its own page. */
#pragma once

#include "ember-workspace.h"

#define EMBER_TYPE_PAGE_ACTIONS (ember_page_actions_get_type())
G_DECLARE_FINAL_TYPE(EmberPageActions, ember_page_actions, EMBER, PAGE_ACTIONS, GSimpleActionGroup)

/* @workspace owns the result. */
EmberPageActions *ember_page_actions_new(EmberWorkspace *workspace, EmberDocument *document);
