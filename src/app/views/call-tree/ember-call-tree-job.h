/* The Call Tree view's work on another thread: it grows a tree and opens it as the last one was. */
#pragma once

#include "ember-comparison.h"
#include "ember-document.h"
#include "ember-outline.h"

typedef struct {
  EmberSnapshot *snapshot;
  EmberComparison *comparison; /* or NULL */
  gboolean bottom_up;
  guint32 function; /* to be revealed, or EMBER_NONE */
  EmberMyCode my_code;

  /* The view adds these, which the request then owns. Each may be NULL. */
  guint8 *opened_groups;
  EmberOutlineState *state;
} EmberCallTreeRequest;

typedef struct {
  EmberOutline *outline;
  EmberComparison *comparison; /* or NULL */
  gboolean is_grouped;
  gint64 job;
  guint32 selected;       /* a node that has a row, or EMBER_NONE */
  gboolean kept_its_path; /* it is the node that the state marked */
} EmberCallTree;

/* Asks for what @document shows now. */
EmberCallTreeRequest *ember_call_tree_request_new(EmberDocument *document, gboolean bottom_up);

/* The parts of an EmberJobType whose input is a request, and whose result is an EmberCallTree. */
gpointer ember_call_tree_grow(gpointer input, GCancellable *cancellable, GError **error);
void ember_call_tree_request_free(gpointer input);
void ember_call_tree_free(gpointer result);

/* Selects and reveals a node of @function, unless the selected one is such. */
void ember_call_tree_select_function(EmberCallTree *self, guint32 function);
gboolean ember_call_tree_is_estimated(const EmberCallTree *self);
