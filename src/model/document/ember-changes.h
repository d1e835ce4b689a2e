/* What the "changed" signal of a document says has changed, so that a view refreshes only that. */
#pragma once

#include <glib-object.h>

typedef enum {
  EMBER_CHANGED_PROFILE = 1 << 0,   /* every id means something else; comes with all the others */
  EMBER_CHANGED_SNAPSHOT = 1 << 1,  /* new costs: any of the Snapshots, or the comparison */
  EMBER_CHANGED_SELECTION = 1 << 2, /* the selected function or cycle, and the history */
  EMBER_CHANGED_SEARCH = 1 << 3,
  EMBER_CHANGED_DISPLAY = 1 << 4, /* percentages, short names, colours, notes: the same costs */
  EMBER_CHANGED_MY_CODE = 1 << 5, /* "my code only" or its patterns */
  EMBER_CHANGED_QUERY = 1 << 6,   /* what is asked for; its Snapshots follow later */
  EMBER_CHANGED_ALL = (1 << 7) - 1,
} EmberChanges;

#define EMBER_TYPE_CHANGES (ember_changes_get_type())
GType ember_changes_get_type(void);
