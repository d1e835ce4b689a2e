/* The tabs of the workspace. A new view takes one row in one of these two tables. */
#pragma once

#include <glib-object.h>

/* What the heading of the details has to say about a page. */
typedef enum {
  EMBER_PAGE_NEEDS_COST = 1 << 0,   /* it is empty for a function that has none */
  EMBER_PAGE_OF_TREE = 1 << 1,      /* its costs are estimated if the tree is */
  EMBER_PAGE_OF_CANDIDATE = 1 << 2, /* it does not compare */
  EMBER_PAGE_OF_CYCLE = 1 << 3,     /* it shows a selected cycle, and not its heaviest member */
} EmberPageTraits;

typedef struct {
  const char *name;        /* in the settings; NULL ends a table */
  const char *title;       /* not yet translated */
  GType (*get_type)(void); /* of an EmberView */
  EmberPageTraits traits;
} EmberPageInfo;

extern const EmberPageInfo ember_view_pages[];
/* The details of the selected function that follow its callers and callees. */
extern const EmberPageInfo ember_detail_pages[];
