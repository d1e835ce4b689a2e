/* An Annotation is one function's cost by source line or by instruction, with the calls and jumps
 * made there, for the parts, metric, time range and filters of a Snapshot. It never changes, so
 * any thread may read it. Its fields are public and read-only. */
#pragma once

#include "ember-cost-lines.h"
#include "ember-snapshot.h"

typedef enum {
  EMBER_DETAIL_LINE,
  EMBER_DETAIL_INSTRUCTION,
} EmberDetail;

/* The calls from one entry to one function. */
typedef struct {
  guint32 entry;
  guint32 callee;
  gint64 cost;
  gint64 count; /* 0 where the profile counts no calls */
  /* In a graph, a call to the function itself or within its cycle. Its cost counts the recursion
   * again, so it is left out of the entry's inclusive cost. */
  gboolean recursive;
} EmberCallSite;

/* A line or an instruction. Cost that has no line, or no address, is at an entry where that is 0.
 */
typedef struct {
  EmberPosition position; /* by line, the address is 0 */
  gint64 self;
  gint64 inclusive;           /* with stacks, once per stack */
  const EmberCallSite *calls; /* heaviest first */
  guint32 n_calls;
} EmberAnnotationEntry;

typedef struct {
  guint32 entry;
  EmberPosition target;
  gboolean conditional;
  gint64 taken;
  gint64 executed; /* equals taken unless it is conditional */
} EmberJump;

/* A file that holds some of the function's lines: its own, or one that was inlined from. */
typedef struct {
  const char *path;
  gint64 inclusive; /* the sum over its lines */
  guint32 first_entry;
  guint32 n_entries;
} EmberAnnotatedFile;

typedef struct {
  const EmberSnapshot *snapshot;
  guint32 function;
  EmberDetail detail;
  /* The function's cost was spread over its entries in proportion, as the profile does not say
   * where it fell: a filtered graph, or ticks that belong to no single sample. */
  gboolean estimated;
  /* The addresses come from stacks, so that of a call is the one that it returns to, unless it
   * was moved. */
  gboolean sampled;
  gboolean has_late_calls; /* their lines are those that they return to */

  EmberAnnotationEntry
      *entries; /* by file, then line; or by address. Their self costs add up to its own. */
  guint32 n_entries;
  EmberCallSite *calls; /* by entry */
  guint32 n_calls;
  EmberJump *jumps; /* by entry; by line, those within one line are left out */
  guint32 n_jumps;
  EmberAnnotatedFile *files; /* by line only: the function's own first, then the heaviest */
  guint32 n_files;
  /* By instruction only, in order: those of the entries, and those that cost nothing in this event.
   */
  guint64 *addresses;
  guint32 n_addresses;
} EmberAnnotation;

/* Blocks for one pass over the function's cost lines, or over the profile's stacks. */
EmberAnnotation *ember_annotation_new(const EmberSnapshot *snapshot, guint32 function,
                                      EmberDetail detail);
/* Says where the cost at a stack's @position belongs: that of a call to @callee, or with EMBER_NONE
 * the function's own. The file's name must last as long as the profile. */
typedef EmberPosition (*EmberMoveFunc)(gconstpointer data, EmberPosition position, guint32 callee);
/* Positions are moved before they are summed, so a stack still counts once at each. */
EmberAnnotation *ember_annotation_new_moved(const EmberSnapshot *snapshot, guint32 function,
                                            EmberDetail detail, EmberMoveFunc move,
                                            gconstpointer data);
EmberAnnotation *ember_annotation_ref(const EmberAnnotation *self);
void ember_annotation_unref(EmberAnnotation *self);

/* The entry with the file and line, or the address, of @position, which is of the same profile; or
 * NULL. */
const EmberAnnotationEntry *ember_annotation_find(const EmberAnnotation *self,
                                                  const EmberPosition *position);

/* Whether any entry has a line, or an address. */
gboolean ember_annotation_has_detail(const EmberAnnotation *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberAnnotation, ember_annotation_unref)
