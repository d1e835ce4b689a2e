#include "ember-annotation-sides.h"

/* Calls are moved from their return lines only if that works on both sides. After a rebuild the
 * baseline's binary is gone, and moving only the candidate's calls would show changes where there
 * are none. */
void
ember_annotate_sides(const EmberComparison *comparison, guint32 function,
                     EmberFileFinder *const finders[2], EmberAnnotation *annotations[2],
                     GCancellable *cancellable, GError **problem)
{
  for (EmberSideId side = EMBER_SIDE_BASE; side <= EMBER_SIDE_CANDIDATE; side++)
    annotations[side] =
        ember_annotate_lines(comparison->sides[side].sum, function, finders[side], cancellable,
                             side == EMBER_SIDE_CANDIDATE ? problem : NULL);
  if (annotations[0]->has_late_calls == annotations[1]->has_late_calls)
    return;

  const EmberSideId moved = annotations[0]->has_late_calls ? EMBER_SIDE_CANDIDATE : EMBER_SIDE_BASE;
  g_autoptr(EmberAnnotation) recorded =
      ember_annotation_new(comparison->sides[moved].sum, function, EMBER_DETAIL_LINE);

  if (recorded->has_late_calls) {
    ember_annotation_unref(annotations[moved]);
    annotations[moved] = g_steal_pointer(&recorded);
  }
}
