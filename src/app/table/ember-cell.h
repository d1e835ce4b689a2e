/* EmberCell draws one cell of an EmberTable: text, a cost bar, or a level of a tree. It is a
 * single widget that lays out its text only when drawn, as a list keeps over a thousand. */
#pragma once

#include "ember-document.h"

#include <gtk/gtk.h>

typedef enum {
  EMBER_CELL_TEXT,   /* at the start, cut at the end */
  EMBER_CELL_PATH,   /* at the start, cut at the start */
  EMBER_CELL_NUMBER, /* at the end, in digits of one width */
} EmberCellKind;

typedef enum {
  EMBER_TONE_NORMAL,
  EMBER_TONE_DIM,
  EMBER_TONE_STRONG,
  EMBER_TONE_WORSE, /* a cost that grew */
  EMBER_TONE_BETTER,
} EmberTone;

typedef enum {
  EMBER_EXPANDER_NONE,
  EMBER_EXPANDER_LEAF, /* keeps the room of an arrow */
  EMBER_EXPANDER_CLOSED,
  EMBER_EXPANDER_OPEN,
} EmberExpander;

/* It starts zeroed. The strings are plain text, may be NULL, and are copied. */
typedef struct {
  const char *text;
  const char *detail;   /* dimmed, after the text */
  const char *badge;    /* a word in a pill, after the text */
  const char *tooltip;  /* without one, text that is cut short is its own tooltip */
  gboolean is_function; /* its name loses its class first if it does not fit */
  double bar;           /* the share of the cell's width that a bar fills, from 0 to 1 */
  EmberTone tone;       /* of the text; worse and better colour the bar too */
  guint indent;         /* in levels */
  EmberExpander expander;
  char buffer[EMBER_COST_TEXT_SIZE]; /* room for the text */
  GString *scratch;                  /* empty; room for a longer string */
} EmberCellContent;

/* A bar for @cost's share of @whole, with the percentage or the amount as the user wants. */
void ember_cell_set_cost(EmberCellContent *content, EmberDocument *document,
                         const EmberEvent *event, gint64 cost, gint64 whole);
/* A plain count, such as calls; blank for 0. */
void ember_cell_set_count(EmberCellContent *content, gint64 count);
/* A function's name, with its kind or cycle as a badge and its full name and location as tooltip.
 * @snapshot may be older than the document's. */
void ember_cell_set_function(EmberCellContent *content, EmberDocument *document,
                             const EmberSnapshot *snapshot, guint32 function);
/* The last part of a function's file, and of its object. */
void ember_cell_set_location(EmberCellContent *content, const EmberFunctionInfo *function);

#define EMBER_TYPE_CELL (ember_cell_get_type())
G_DECLARE_FINAL_TYPE(EmberCell, ember_cell, EMBER, CELL, GtkWidget)

GtkWidget *ember_cell_new(EmberCellKind kind);
/* That of a cell in the font of @widget. */
int ember_cell_get_height(GtkWidget *widget);
void ember_cell_set_content(EmberCell *self, const EmberCellContent *content);
EmberExpander ember_cell_get_expander(EmberCell *self);
gboolean ember_cell_is_over_expander(EmberCell *self, double x);
