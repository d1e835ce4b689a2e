/* The tabs of the workspace. A new view takes one row in one of these two tables. */
#pragma once

#include "ember-document.h"

#include <gtk/gtk.h>

/* What the heading of the details has to say about a page. */
typedef enum {
  EMBER_PAGE_NEEDS_COST = 1 << 0,   /* it is empty for a function that has none */
  EMBER_PAGE_OF_TREE = 1 << 1,      /* its costs are estimated if the tree is */
  EMBER_PAGE_OF_CANDIDATE = 1 << 2, /* it does not compare */
  EMBER_PAGE_OF_CYCLE = 1 << 3,     /* it shows a selected cycle, and not its heaviest member */
} EmberPageTraits;

/* What a view can make of a document. */
typedef enum {
  EMBER_PAGE_FILLED,
  EMBER_PAGE_EMPTY,  /* only the tabs' menu offers it, and it says how to record the data */
  EMBER_PAGE_HIDDEN, /* it has no tab */
} EmberPageFit;

typedef struct {
  const char *name;        /* in the settings; NULL ends a table */
  const char *title;       /* not yet translated */
  GType (*get_type)(void); /* of an EmberView */
  EmberPageTraits traits;
  /* Of a view, for a document that is ready. NULL if every profile fills it. */
  EmberPageFit (*judge)(EmberDocument *document);
} EmberPageInfo;

extern const EmberPageInfo ember_view_pages[];
/* The details of the selected function that follow its callers and callees. */
extern const EmberPageInfo ember_detail_pages[];

EmberPageFit ember_page_judge(const EmberPageInfo *page, EmberDocument *document);
/* Adds a new view of @document to @stack. */
void ember_page_add(const EmberPageInfo *page, GtkStack *stack, EmberDocument *document);
/* Shows or hides the page called @name, and so its tab. */
void ember_page_set_visible(GtkStack *stack, const char *name, gboolean visible);
