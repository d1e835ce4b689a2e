/* How the owner of an EmberTable describes a column. */
#pragma once

#include "ember-cell.h"

#define EMBER_NO_ROW G_MAXUINT

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that initialisers use */
typedef struct {
  int id;              /* the owner's; passed to the callbacks */
  const char *title;   /* translated */
  const char *tooltip; /* explains the column in a sentence; may be NULL */
  EmberCellKind kind;
  guint width; /* the least, in digits; a column of numbers grows to fit them */
  gboolean expand;
  gboolean sortable;
  void (*fill)(gpointer owner, guint row, int column, EmberCellContent *content);
  /* For cells that are widgets of the owner's making. fill() is then only for copying. */
  GtkWidget *(*create)(gpointer owner);
  void (*bind)(gpointer owner, guint row, int column, GtkWidget *cell);
  /* Left out, from the last one on, while the table is too narrow. Copied rows still have it. */
  gboolean gives_way;
  gboolean needs_next; /* it gives way with the next column, as it means little alone */
} EmberColumn;
