/* Keeps the cursor of a code view on the position that the selection points at, so that Source and
 * Machine Code move together. The view that has the keyboard's focus leads. */
#pragma once

#include "ember-code-view.h"

typedef struct {
  gboolean is_behind; /* another view has pointed since this one last followed */
  gboolean is_busy;   /* so a move of the cursor is not the user's, or the pointing is its own */
} EmberCodeLink;

/* When the cursor has moved. */
void ember_code_link_lead(EmberCodeLink *self, EmberCodeView *view);
/* When the selection has pointed. */
void ember_code_link_notice(EmberCodeLink *self, EmberCodeView *view);
/* When the view has a new listing, or comes on screen. */
void ember_code_link_catch_up(EmberCodeLink *self, EmberCodeView *view);
