/* Which views a page shows, and how they share its room. A plain value that owns nothing. */
#pragma once

#include <glib-object.h>

typedef enum {
  EMBER_SPLIT_NONE,
  EMBER_SPLIT_BESIDE,
  EMBER_SPLIT_BELOW,
} EmberSplit;

/* Its nicks are "none", "beside" and "below". */
#define EMBER_TYPE_SPLIT (ember_split_get_type())
GType ember_split_get_type(void);

typedef struct {
  EmberSplit split;
  const char *views[2]; /* names from ember_view_pages; the second counts only with a split */
  double share;         /* of the room, that the first view takes */
} EmberViewLayout;

/* The layout of the page that was closed last. */
EmberViewLayout ember_view_layout_recall(void);
void ember_view_layout_remember(const EmberViewLayout *self);
