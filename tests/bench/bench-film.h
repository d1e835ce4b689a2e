/* The frames that a window drew, kept so as to find afterwards which was the first to be complete.
 */
#pragma once

#include <gtk/gtk.h>

typedef struct _Film Film;

Film *film_new(void);
void film_free(Film *self);

void film_add_frame(Film *self, GskRenderNode *scene, gint64 drawn_time);
/* Call this once @window is at rest. */
void film_end(Film *self, GtkWindow *window);

/* When the last frame was drawn, or 0 if none was. */
gint64 film_get_rest_time(const Film *self);
/* When the first frame was drawn after which no pixel changed, other than those of scroll bars.
 * These still move while lists and text measure what is off screen. It is slow. */
gint64 film_find_filled_time(const Film *self);
