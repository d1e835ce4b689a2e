#include "ember-frame-style.h"

#include "ember-caption.h"
#include "ember-my-code.h"
#include "ember-names.h"
#include "ember-redaction.h"
#include "ember-titles.h"
#include "ember-tree-shape.h"

G_DEFINE_ENUM_TYPE(EmberFlameChange, ember_flame_change,
                   G_DEFINE_ENUM_VALUE(EMBER_FLAME_CHANGE_INCLUSIVE, "inclusive"),
                   G_DEFINE_ENUM_VALUE(EMBER_FLAME_CHANGE_SELF, "self"))

#include <glib/gi18n.h>
#include <math.h>

#define NOISE_FADING 0.88

static gboolean
is_bottom_up(const EmberTree *tree)
{
  const EmberTreeShape shape = ember_tree_get_shape(tree);

  return shape == EMBER_TREE_BOTTOM_UP || shape == EMBER_TREE_BOTTOM_UP_SELF;
}

/* Whether the size of @node stands for self cost. The root has none, and stands for the total. */
static gboolean
is_sized_by_self(const EmberTree *tree, const EmberTreeNode *node)
{
  return is_bottom_up(tree) && node->kind != EMBER_NODE_ROOT;
}

static gint64
get_cost(const EmberTree *tree, const EmberTreeNode *node)
{
  return is_sized_by_self(tree, node) ? node->costs.self : node->costs.inclusive;
}

static gint64
get_base_cost(const EmberTree *tree, const EmberTreeNode *node)
{
  return is_sized_by_self(tree, node) ? node->base.self : node->base.inclusive;
}

static gboolean
shows_self_change(const EmberFrameStyle *self, const EmberTree *tree, const EmberTreeNode *node)
{
  return self->by_self_change && !(is_bottom_up(tree) && node->kind == EMBER_NODE_ROOT);
}

/* The change of the cost that the size of @node stands for (self cost in a bottom-up tree, else
 * inclusive), or of self cost, as a share of the larger side's cost: from -1 for a frame that is
 * gone to 1 for a new one. */
static double
get_change(const EmberFrameStyle *self, const EmberTree *tree, const EmberTreeNode *node)
{
  const double before = (double) get_base_cost(tree, node);
  const double after = (double) get_cost(tree, node);
  const double larger = MAX(fabs(before), fabs(after));
  const double change = shows_self_change(self, tree, node)
                            ? (double) node->costs.self - (double) node->base.self
                            : after - before;

  return larger > 0 ? CLAMP(change / larger, -1, 1) : 0;
}

/* The curve lets a change of a tenth be seen, while one of a hundredth stays grey. */
static EmberColor
get_change_color(const EmberFrameStyle *self, double change)
{
  return ember_palette_change_color(
      &self->palette, copysign(pow(fabs(change), 0.6), self->negate ? -change : change));
}

EmberColor
ember_frame_style_get_legend_color(const EmberFrameStyle *self, guint step)
{
  const double position = 2.0 * step / (EMBER_N_LEGEND_STEPS - 1) - 1;

  return get_change_color(self, position * fabs(position));
}

/* The change that the colour of @node stands for. */
static EmberChange
test_node(const EmberFrameStyle *self, const EmberTree *tree, const EmberTreeNode *node)
{
  const gboolean is_self = shows_self_change(self, tree, node) || is_sized_by_self(tree, node);

  return ember_comparison_test_node(self->comparison, tree, node,
                                    is_self ? EMBER_MEASURE_SELF : EMBER_MEASURE_INCLUSIVE);
}

static gboolean
is_noise(const EmberFrameStyle *self, const EmberTree *tree, const EmberTreeNode *node)
{
  const EmberChange change = test_node(self, tree, node);

  return ember_comparison_dims(self->comparison, &change);
}

EmberColor
ember_frame_style_get_fill(const EmberFrameStyle *self, const EmberTree *tree,
                           const EmberTreeNode *node)
{
  const EmberColor neutral = ember_theme_get(self->palette.dark)->neutral;
  EmberColor fill;

  if (self->comparison != NULL) {
    const double change = get_change(self, tree, node);

    fill = get_change_color(self, change);
    if (change != 0 && is_noise(self, tree, node))
      return ember_color_mix(fill, get_change_color(self, 0), NOISE_FADING);
    return fill;
  }
  if (node->kind == EMBER_NODE_ROOT || node->kind == EMBER_NODE_PART)
    return neutral;
  fill = ember_palette_get_color(&self->palette, ember_tree_get_snapshot(tree)->profile,
                                 node->subject);
  return node->kind == EMBER_NODE_GROUP ? ember_palette_group_color(&self->palette, fill) : fill;
}

gboolean
ember_frame_style_is_faded(const EmberFrameStyle *self, const EmberTreeNode *node)
{
  return self->matches != NULL && (node->kind == EMBER_NODE_ROOT || node->kind == EMBER_NODE_PART ||
                                   !self->matches[node->subject]);
}

const char *
ember_frame_style_get_name(const EmberFrameStyle *self, const EmberTree *tree, guint32 node)
{
  const char *name = ember_tree_get_name(tree, node);

  if (!self->for_export)
    return ember_tree_get_title(tree, node);
  return self->full_command
             ? name
             : ember_profile_redact_name(ember_tree_get_snapshot(tree)->profile, name);
}

/* @name is the node's, which an export may have redacted. */
static char *
shorten(const EmberTree *tree, const EmberTreeNode *node, const char *name)
{
  const EmberFunctionInfo *function =
      node->kind == EMBER_NODE_FUNCTION
          ? &ember_tree_get_snapshot(tree)->profile->functions[node->subject]
          : NULL;

  return function != NULL && function->name == name ? ember_function_shorten_name(function)
                                                    : ember_name_shorten(name);
}

const char *
ember_frame_style_get_label(const EmberFrameStyle *self, char buffer[EMBER_LABEL_SIZE],
                            const EmberTree *tree, guint32 node)
{
  const char *name = ember_frame_style_get_name(self, tree, node);
  const EmberNodeKind kind = ember_tree_get_node(tree, node)->kind;
  const gboolean shortens = self->short_names && kind != EMBER_NODE_PART;
  g_autofree char *shortened =
      shortens ? shorten(tree, ember_tree_get_node(tree, node), name) : NULL;
  const char *end;

  if (!shortens && kind != EMBER_NODE_GROUP)
    return name;
  g_snprintf(buffer, EMBER_LABEL_SIZE, "%s%s", kind == EMBER_NODE_GROUP ? EMBER_GROUP_MARK : "",
             shortens ? shortened : name);
  g_utf8_validate(buffer, -1, &end);
  buffer[end - buffer] = '\0';
  return buffer;
}

/* Under a comparison per operation, @cost is that of all the candidate's operations. */
static const char *
write_cost(char buffer[EMBER_COST_TEXT_SIZE], const EmberComparison *comparison, gint64 cost,
           const EmberEvent *event, EmberCostStyle style)
{
  if (comparison == NULL || comparison->n_operations == 0)
    return ember_cost_text(buffer, cost, event, style);
  return ember_mean_text(buffer, ember_comparison_per_operation(comparison, (double) cost), event,
                         style);
}

static const char *
write_relative_change(char buffer[EMBER_COST_TEXT_SIZE], gint64 before, gint64 after,
                      EmberCostStyle style)
{
  if (before == after)
    buffer[0] = '\0';
  else if (before == 0)
    /* Translators: a function that only the candidate run has. */
    g_strlcpy(buffer, C_("function", "new"), EMBER_COST_TEXT_SIZE);
  else if (after == 0)
    /* Translators: a function that only the baseline run has. */
    g_strlcpy(buffer, C_("function", "gone"), EMBER_COST_TEXT_SIZE);
  else
    ember_percent_text(buffer, (double) after - (double) before, fabs((double) before),
                       style | EMBER_COST_SIGNED);
  return buffer;
}

/* A frame that both sides have is not "new" or "gone", even if its self cost is. */
static const char *
write_self_change(const EmberFrameStyle *self, char buffer[EMBER_COST_TEXT_SIZE],
                  const EmberTree *tree, const EmberTreeNode *node, EmberCostStyle style)
{
  const gint64 before = node->base.self;
  const gint64 after = node->costs.self;

  if ((before == 0) != (after == 0) && node->base.inclusive != 0 && node->costs.inclusive != 0)
    return write_cost(buffer, self->comparison, after - before,
                      ember_tree_get_snapshot(tree)->event, style | EMBER_COST_SIGNED);
  return write_relative_change(buffer, before, after, style);
}

static gint64
get_stated_cost(const EmberFrameStyle *self, const EmberTreeNode *node, gint64 cost)
{
  return self->total != 0 && node->kind == EMBER_NODE_ROOT ? self->total : cost;
}

static double
get_whole(const EmberFrameStyle *self, const EmberTree *tree)
{
  return (double) (self->total != 0 ? self->total : ember_tree_get_snapshot(tree)->total);
}

const char *
ember_frame_style_get_cost_text(const EmberFrameStyle *self, char buffer[EMBER_COST_TEXT_SIZE],
                                const EmberTree *tree, const EmberTreeNode *node, gboolean of_self,
                                EmberCostStyle style)
{
  const gint64 cost = of_self ? node->costs.self : get_cost(tree, node);

  /* In a bottom-up tree, the room beside a node's children is the cost of the stacks that start at
   * it. The tree has no field for that. */
  if (of_self && ember_tree_looks_up(tree)) {
    buffer[0] = '\0';
    return buffer;
  }
  if (self->comparison != NULL && (of_self || shows_self_change(self, tree, node)))
    return write_self_change(self, buffer, tree, node, style);
  if (self->comparison != NULL)
    return write_relative_change(buffer, get_base_cost(tree, node), cost, style);
  if (self->absolute)
    return ember_cost_text(buffer, cost, ember_tree_get_snapshot(tree)->event, style);
  return ember_percent_text(buffer, (double) get_stated_cost(self, node, cost),
                            get_whole(self, tree), style);
}

typedef struct {
  EmberEvent event;
  EmberCostStyle style;
  double total;
  EmberFact *next;
  const EmberComparison *comparison; /* or NULL */
  double factor;
} FactList;

static EmberFact *
add_fact(FactList *list, const char *label, gint64 cost, EmberCostStyle style)
{
  EmberFact *fact = list->next++;

  fact->label = label;
  write_cost(fact->value, list->comparison, ember_cost_multiply(cost, list->factor), &list->event,
             list->style | style | EMBER_COST_NAMED);
  fact->share[0] = '\0';
  return fact;
}

static void
add_cost(FactList *list, const char *label, gint64 cost)
{
  ember_percent_text(add_fact(list, label, cost, 0)->share, (double) cost, list->total,
                     list->style);
}

static void
add_count(FactList *list, const char *label, gint64 count)
{
  *list->next = (EmberFact){ .label = label };
  write_cost(list->next++->value, list->comparison, count, NULL, list->style);
}

static void
add_change(FactList *list, const char *label, gint64 before, gint64 after)
{
  gint64 change;

  if (!__builtin_sub_overflow(after, before, &change))
    write_relative_change(add_fact(list, label, change, EMBER_COST_SIGNED)->share, before, after,
                          list->style);
}

static void
add_significance(FactList *list, EmberChange change)
{
  const char *noise = change.sampling.is_made ? _("within sampling error") : _("within noise");

  if (change.significance == EMBER_SIGNIFICANCE_UNKNOWN || change.plain.error == 0)
    return;
  *list->next = (EmberFact){ .label = _("Over all runs") };
  g_strlcpy(list->next++->value,
            change.significance == EMBER_SIGNIFICANCE_REAL ? _("significant") : noise,
            EMBER_COST_TEXT_SIZE);
}

static void
list_comparison(FactList *list, const EmberTree *tree, const EmberTreeNode *node, gboolean has_self)
{
  const gint64 before = get_base_cost(tree, node);
  const gint64 after = get_cost(tree, node);

  add_cost(list, _("Candidate"), after);
  add_fact(list, _("Baseline"), before, 0);
  add_change(list, _("Change"), before, after);
  if (has_self && (node->costs.self != 0 || node->base.self != 0)) {
    add_cost(list, _("Self in candidate"), node->costs.self);
    add_fact(list, _("Self in baseline"), node->base.self, 0);
    add_change(list, _("Change of self"), node->base.self, node->costs.self);
  }
}

guint
ember_frame_style_list_facts(const EmberFrameStyle *self, const EmberTree *tree,
                             const EmberTreeNode *node, EmberCostStyle style,
                             EmberFact facts[EMBER_MAX_FACTS])
{
  const EmberSnapshot *snapshot = ember_tree_get_snapshot(tree);
  const gboolean is_caller = ember_tree_looks_up(tree) && node->depth > 1;
  const gboolean is_frame = node->kind == EMBER_NODE_FUNCTION || node->kind == EMBER_NODE_GROUP;
  const gboolean has_self = is_frame && !is_caller && !is_bottom_up(tree);
  FactList list = { *snapshot->event, style,       get_whole(self, tree), facts,
                    self->comparison, self->factor };

  if (self->count_name != NULL)
    list.event = (EmberEvent){ self->count_name, "", EMBER_UNIT_COUNT, list.event.scale };
  if (self->comparison != NULL) {
    list.total = self->total != 0 ? list.total : self->comparison->total.candidate;
    list_comparison(&list, tree, node, has_self);
    add_significance(&list, test_node(self, tree, node));
  } else {
    add_cost(&list,
             is_caller            ? _("Through this caller")
             : !is_frame          ? _("Total")
             : is_bottom_up(tree) ? _("Self")
                                  : _("Inclusive"),
             get_stated_cost(self, node, get_cost(tree, node)));
    if (has_self)
      add_cost(&list, _("Self"), node->costs.self);
  }
  if (node->absorbed != 0 && !is_caller)
    add_cost(&list, _("Absorbed by filters"), node->absorbed);
  if (snapshot->has_calls && is_frame && node->costs.calls > 0)
    add_count(&list, _("Calls"), node->costs.calls);
  if (node->kind == EMBER_NODE_GROUP)
    add_count(&list, _("Library frames"), ember_tree_node_count_grouped_frames(node));
  return (guint) (list.next - facts);
}

char *
ember_frame_style_describe_stack(const EmberTree *tree, guint32 node)
{
  const gboolean looks_up = ember_tree_looks_up(tree);
  const guint32 depth = ember_tree_get_node(tree, node)->depth;
  g_autofree const char **names = g_new0(const char *, depth + 1);

  for (guint32 i = 0; i < depth; i++, node = ember_tree_get_node(tree, node)->parent)
    names[looks_up ? i : depth - 1 - i] = ember_tree_get_name(tree, node);
  return g_strjoinv("\n", (char **) names);
}
