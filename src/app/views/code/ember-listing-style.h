/* How a listing is drawn, in its gutter and beside its text. A plain value. */
#pragma once

#include "ember-palette.h"

typedef struct {
  EmberPalette palette;
  int line_height;
  guint32 cursor_row; /* or EMBER_NONE */
  gboolean show_jumps;
} EmberListingStyle;
