/* Samples whose frames cannot be named yet. JSON promises no order of keys, so the table of frames
 * may follow the samples that refer to it. A draft holds stacks of the reader's own frame numbers
 * until the end of the file. Unless times are kept, it holds one row for each distinct stack. */
#pragma once

#include "ember-reader.h"
#include "ember-stack-builder.h"

typedef struct {
  guint32 part;
  guint32 node; /* of the draft */
  gint64 count;
  gint64 weight;
  gint64 start;
  gint64 end;
} EmberDraftRow;

/* The fields are public and read-only. */
typedef struct {
  EmberReader *reader;
  EmberPaths nodes;
  EmberDraftRow *rows;
  guint32 n_rows;

  /* Private. */
  guint32 capacity;
  EmberIdTable index;
} EmberDraft;

void ember_draft_init(EmberDraft *self, EmberReader *reader);
void ember_draft_clear(EmberDraft *self);

guint32 ember_draft_add_node(EmberDraft *self, guint32 parent, guint32 frame);
void ember_draft_add_row(EmberDraft *self, const EmberDraftRow *row);

/* Returns the builder's node for @frame below the builder's node @parent. */
typedef guint32 (*EmberDraftResolve)(guint32 parent, guint32 frame, gpointer user_data);

/* Returns the builder's node for each node of the draft. */
guint32 *ember_draft_resolve(const EmberDraft *self, EmberDraftResolve resolve, gpointer user_data);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberDraft, ember_draft_clear)
