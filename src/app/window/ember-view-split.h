/* EmberViewSplit holds the views of a page: one half, or two that lie side by side or one above the
 * other. One half is active, and commands go to it.
 *
 * It keeps the layout that is wanted apart from what is on show. A half whose view the profile
 * cannot fill stays closed, and opens with the next profile that can.
 *
 * Properties:
 *   split    the EmberSplit on show; setting it opens, turns or closes the other half
 *   tools    a widget for the far end of the topmost tabs */
#pragma once

#include "ember-view-layout.h"
#include "ember-view.h"

#define EMBER_TYPE_VIEW_SPLIT (ember_view_split_get_type())
G_DECLARE_FINAL_TYPE(EmberViewSplit, ember_view_split, EMBER, VIEW_SPLIT, GtkWidget)

/* Called once, before anything else. @document outlasts it. */
void ember_view_split_set_document(EmberViewSplit *self, EmberDocument *document);
/* Makes one more of the views that the layout needs. FALSE if all are there. */
gboolean ember_view_split_build_next(EmberViewSplit *self);

/* The layout that is wanted. Its names last forever. */
EmberViewLayout ember_view_split_get_layout(EmberViewSplit *self);
/* It may come before the profile. An unknown or NULL name stands for the flame graph. */
void ember_view_split_set_layout(EmberViewSplit *self, const EmberViewLayout *layout);

/* The rest needs a document that is ready. */

/* The view on show in the active half. */
EmberView *ember_view_split_get_view(EmberViewSplit *self);
/* The stack of views of @half, which is 0 or 1; NULL if that is closed. */
GtkWidget *ember_view_split_get_stack(EmberViewSplit *self, guint half);
/* Makes the half active that shows the view called @name, or else shows it in the active half.
 * Returns the view, or NULL if it has no tab. */
EmberView *ember_view_split_show(EmberViewSplit *self, const char *name);
/* Shows a tab of the active half, counting those on show from 0, and focuses its view. */
void ember_view_split_show_tab(EmberViewSplit *self, guint index);
