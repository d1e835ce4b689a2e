/* EmberTextScroller takes a long GtkTextView to its cursor at once, which GTK does not, and tells
 * which rows are about to be seen.
 *
 * Signal: rows-wanted (guint row), at a time when the text's tags may be changed. The rows around
 * @row are on screen, or about to be. */
#pragma once

#include <gtk/gtk.h>

#define EMBER_TYPE_TEXT_SCROLLER (ember_text_scroller_get_type())
G_DECLARE_FINAL_TYPE(EmberTextScroller, ember_text_scroller, EMBER, TEXT_SCROLLER, GObject)

/* @view is not referenced, and must outlast the scroller. */
EmberTextScroller *ember_text_scroller_new(GtkTextView *view);

/* Brings the cursor's row to the upper part of the view, as soon as that has a size. */
void ember_text_scroller_show_cursor(EmberTextScroller *self);
/* To be called when the view has scrolled or has new text, and when it has been allocated. */
void ember_text_scroller_view_moved(EmberTextScroller *self);
void ember_text_scroller_view_allocated(EmberTextScroller *self);
