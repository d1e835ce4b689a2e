/* The columns of the Call Tree view: what their cells say, and which of them show. */
#pragma once

#include "ember-call-tree-job.h"
#include "ember-table.h"
#include "ember-tree-shares.h"

/* The option that lists the optional columns on show. */
#define EMBER_KEY_TREE_COLUMNS "call-tree-columns"

typedef enum {
  EMBER_TREE_COLUMN_INCLUSIVE,
  EMBER_TREE_COLUMN_SELF,
  EMBER_TREE_COLUMN_ABSORBED,
  EMBER_TREE_COLUMN_CALLS,
  EMBER_TREE_COLUMN_FUNCTION,
  /* A comparison has these in place of the costs, calls and shares. */
  EMBER_TREE_COLUMN_INCLUSIVE_CHANGE,
  EMBER_TREE_COLUMN_INCLUSIVE_RELATIVE,
  EMBER_TREE_COLUMN_INCLUSIVE_BASE,
  EMBER_TREE_COLUMN_INCLUSIVE_CANDIDATE,
  EMBER_TREE_COLUMN_SELF_CHANGE,
  EMBER_TREE_COLUMN_SELF_RELATIVE,
  EMBER_TREE_COLUMN_SELF_BASE,
  EMBER_TREE_COLUMN_SELF_CANDIDATE,
  EMBER_TREE_COLUMN_CHILD_OF_INCLUSIVE,
  EMBER_TREE_COLUMN_SHARES, /* by base, then by cost */
} EmberTreeColumn;

/* What the cells are filled from. The view keeps it up to date. */
typedef struct {
  EmberDocument *document;
  GSettings *options;  /* the view's own */
  EmberCallTree *tree; /* NULL while there are no rows */
  /* Only so many levels fit side by side. Rows outside them give their depth in words. */
  guint first_level;
  guint n_levels;
  gboolean shows_locations; /* after the names, where they take no room from them */
  char depth_text[EMBER_COST_TEXT_SIZE];
} EmberCallTreeRows;

void ember_call_tree_columns_add(EmberTable *table, EmberCallTreeRows *rows);
/* Shows those that the user has chosen and the tree has costs for. */
void ember_call_tree_columns_update(EmberTable *table, EmberCallTreeRows *rows);

/* Chooses the levels that are indented, to suit the rows on screen. */
void ember_call_tree_columns_slide(EmberTable *table, EmberCallTreeRows *rows);

/* The menu of the optional columns. Its actions go into @actions, whose prefix is "tree". */
GMenuModel *ember_call_tree_columns_create_menu(GSettings *options, GActionMap *actions);
