/* EmberPageActions are the actions on one page's document: history, undo, events and the
 * switches of its Analysis. They keep themselves enabled as the document changes. The
 * workspace offers them under "win.", so a pane always acts on its own page. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_PAGE_ACTIONS (ember_page_actions_get_type())
G_DECLARE_FINAL_TYPE(EmberPageActions, ember_page_actions, EMBER, PAGE_ACTIONS, GSimpleActionGroup)

/* @page owns the result. @entries, which are static, are its own actions: they get @page as their
 * data, and are enabled while the document is ready. */
EmberPageActions *ember_page_actions_new(GtkWidget *page, EmberDocument *document,
                                         const GActionEntry *entries, guint n_entries);
