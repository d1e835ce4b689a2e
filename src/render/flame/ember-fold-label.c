#include "ember-fold-label.h"

#include "ember-folds.h"

#define MOST_NAMES 6U
/* The room that a name and what follows it get at least, in heights of a line. */
#define LINES_PER_NAME 8.0
#define GAP_SIZE 32

/* Nodes of a fold, from its first to its last. A child's id is always above its parent's. */
typedef struct {
  guint32 nodes[MOST_NAMES];
  guint count;
  guint most;
} Choice;

static void
choose(Choice *self, guint32 node)
{
  guint at = 0;

  while (at < self->count && self->nodes[at] < node)
    at++;
  if (node == EMBER_NONE || self->count == self->most ||
      (at < self->count && self->nodes[at] == node))
    return;
  memmove(self->nodes + at + 1, self->nodes + at, (self->count++ - at) * sizeof node);
  self->nodes[at] = node;
}

/* The first frame says what was called, and the last ones lead to the cost. */
static Choice
choose_frames(const EmberFold *fold, const EmberLayout *layout, const guint8 *matches, guint most)
{
  Choice choice = { .most = CLAMP(most, 1, MIN(MOST_NAMES, fold->length)) };

  choose(&choice,
         matches != NULL ? ember_fold_find_match(fold, layout->tree, matches) : EMBER_NONE);
  choose(&choice, ember_fold_find_function(fold, layout->tree, layout->featured));
  choose(&choice, fold->first);
  for (guint32 id = fold->last; choice.count < choice.most;
       id = ember_tree_get_node(layout->tree, id)->parent)
    choose(&choice, id);
  return choice;
}

static guint32
get_depth(const EmberLayout *layout, guint32 node)
{
  return ember_tree_get_node(layout->tree, node)->depth;
}

/* What stands before the name @index, or for the index after the last, at the end. */
static void
write_gap(char gap[GAP_SIZE], const EmberFold *fold, const EmberLayout *layout,
          const Choice *choice, guint index)
{
  const guint32 from =
      index > 0 ? get_depth(layout, choice->nodes[index - 1]) + 1 : get_depth(layout, fold->first);
  const guint32 to = index < choice->count ? get_depth(layout, choice->nodes[index])
                                           : get_depth(layout, fold->last) + 1;
  const char *before = index == 0 ? EMBER_GROUP_MARK : "  ›  ";

  if (to > from)
    g_snprintf(gap, GAP_SIZE, "%s+%u%s", before, to - from, index < choice->count ? "  ›  " : "");
  else
    g_strlcpy(gap, index < choice->count ? before : "", GAP_SIZE);
}

double
ember_fold_draw_label(const EmberFold *fold, const EmberLayout *layout,
                      const EmberFrameStyle *style, EmberLabels *labels, cairo_t *cr, double x,
                      double middle, double max_width)
{
  const double name_width = LINES_PER_NAME * ember_labels_get_height(labels);
  const Choice choice =
      choose_frames(fold, layout, style->matches, (guint) (MAX(max_width, 0) / name_width));
  char buffers[MOST_NAMES][EMBER_LABEL_SIZE];
  char gaps[MOST_NAMES + 1][GAP_SIZE];
  const char *names[MOST_NAMES];
  double room = max_width; /* for the names that are still to be drawn */
  double wanted = 0;       /* by them */
  double used = 0;

  for (guint i = 0; i <= choice.count; i++) {
    write_gap(gaps[i], fold, layout, &choice, i);
    if (max_width < name_width)
      g_strlcpy(gaps[i], i == 0 ? EMBER_GROUP_MARK : "", GAP_SIZE);
    room -= ember_labels_measure(labels, gaps[i]);
  }
  for (guint i = 0; i < choice.count; i++) {
    names[i] = ember_frame_style_get_label(style, buffers[i], layout->tree, choice.nodes[i]);
    wanted += ember_labels_measure(labels, names[i]);
  }
  for (guint i = 0; i < choice.count; i++) {
    double width;

    wanted -= ember_labels_measure(labels, names[i]);
    used += ember_labels_draw(labels, cr, gaps[i], x + used, middle, max_width - used);
    width = ember_labels_draw_name(labels, cr, names[i], x + used, middle,
                                   MAX(room / (choice.count - i), room - wanted));
    used += width;
    room -= width;
  }
  return used + ember_labels_draw(labels, cr, gaps[choice.count], x + used, middle, G_MAXINT16);
}
