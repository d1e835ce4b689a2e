/* What the files of EmberTable share. */
#pragma once

#include "ember-lazy-list.h"
#include "ember-row-selection.h"
#include "ember-table.h"

typedef struct {
  EmberColumn spec;
  gpointer owner;
  EmberTable *table;
  char *title;
  GtkColumnViewColumn *column; /* NULL while it is not on show */
  int width;                   /* in pixels */
  int given_up;       /* of that width, by a column that expands, in a table that is too narrow */
  GHashTable *cells;  /* the widgets that are bound to a row */
  gboolean wanted;    /* by its owner; it may still have given way */
  guint needed_width; /* in digits: its owner's wish, or its widest number so far */
} EmberTableColumn;

struct _EmberTable {
  GtkWidget parent_instance;

  char *label;
  GtkWidget *scroller;
  GtkColumnView *view;
  GtkWidget *list; /* the view's inner GtkListView */
  GListModel *rows;
  EmberRowSelection *selection;
  guint step_tick;       /* while the view has yet to reach the length of the rows */
  gboolean has_new_rows; /* for the coming frame */
  GPtrArray *columns;    /* EmberTableColumn */
  GString *scratch;

  guint scroll_row; /* to be brought on screen, or EMBER_NO_ROW */
  guint scroll_tick;
  gboolean scroll_has_waited;
  gboolean scroll_takes_focus;
  gboolean needs_anchor; /* it was resized or scrolled for the frame that is being drawn */

  int sort_column;
  gboolean sort_reversed;
  gboolean setting_sort;
};

/* ember-table.c */
void ember_table_scroll_now(EmberTable *self, guint row);
void ember_table_fill(const EmberTableColumn *column, guint row, EmberCellContent *content);

/* ember-table-columns.c */
EmberTableColumn *ember_table_find_column(EmberTable *self, int id);
void ember_table_fit_columns(EmberTable *self);
void ember_table_make_room(EmberTable *self);
void ember_table_follow_sorter(EmberTable *self);

/* ember-table-input.c */
void ember_table_class_install_input(GtkWidgetClass *klass);
void ember_table_install_input(EmberTable *self);
/* Fails unless the row is near enough to the screen to have a widget. */
gboolean ember_table_focus_row(EmberTable *self, guint row);
