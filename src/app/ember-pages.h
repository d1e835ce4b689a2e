/* The tabs of the workspace. A new view takes one row in one of these two tables. */
#pragma once

#include <glib-object.h>

typedef struct {
  const char *name;        /* in the settings; NULL ends a table */
  const char *title;       /* not yet translated */
  GType (*get_type)(void); /* of an EmberView */
} EmberPageInfo;

extern const EmberPageInfo ember_view_pages[];
/* The details of the selected function that follow its callers and callees. */
extern const EmberPageInfo ember_detail_pages[];
