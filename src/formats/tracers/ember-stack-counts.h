/* What the readers of bpftrace, bcc and DTrace share. Each of these tracers prints a record as a
 * frame on each line, innermost first, and then a count. */
#pragma once

#include "ember-memo.h"
#include "ember-printed-frame.h"
#include "ember-reader.h"
#include "ember-trail.h"

typedef struct {
  EmberReader *reader;
  EmberPrintedFrame (*parse)(EmberText line);
  guint32 n_lines;     /* of frames, in the record at hand */
  gboolean is_waker;   /* set it while the frames are those of the thread that ended a wait */
  gboolean has_record; /* one has been added */

  /* Private. */
  EmberMemo memos[2]; /* by is_waker: from a line to a place in @runs */
  GArray *runs;       /* each a count, and that many locations */
  GArray *locations;  /* of the record at hand, innermost first */
  guint32 border;     /* where its second stack begins, or 0 */
  EmberTrail trail;
} EmberStackCounts;

void ember_stack_counts_init(EmberStackCounts *self, EmberReader *reader,
                             EmberPrintedFrame (*parse)(EmberText line));
void ember_stack_counts_clear(EmberStackCounts *self);

/* Adds the next frame outwards. @line is trimmed. */
void ember_stack_counts_push(EmberStackCounts *self, EmberText line);
/* Says that another stack of the same record follows. The kernel's becomes the inner one. */
void ember_stack_counts_split(EmberStackCounts *self);
/* Ends the record. Its cost is @count times 10 ^ @power. */
void ember_stack_counts_add(EmberStackCounts *self, guint32 part, guint32 event, EmberText count,
                            int power);
/* Ends a record that has no count, with a warning if it has frames. */
void ember_stack_counts_drop(EmberStackCounts *self);
/* For a line that belongs to no record. Only those after the first record are mentioned. */
void ember_stack_counts_skip_line(EmberStackCounts *self);

/* Digits, perhaps after a minus sign. */
gboolean ember_is_printed_count(EmberText word);

/* Whether @head is mostly indented lines, among which @ends_record holds for two that follow each
 * other. It is given them trimmed. */
gboolean ember_sniff_indented_records(EmberText head,
                                      gboolean (*ends_record)(EmberText before, EmberText count));

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberStackCounts, ember_stack_counts_clear)
