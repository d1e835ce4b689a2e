#include "ember-panel-set.h"

#include "ember-tree-recipe.h"

#include <glib/gi18n.h>

G_DEFINE_ENUM_TYPE(EmberPanelDirection, ember_panel_direction,
                   G_DEFINE_ENUM_VALUE(EMBER_PANELS_TOP_DOWN, "top-down"),
                   G_DEFINE_ENUM_VALUE(EMBER_PANELS_BOTTOM_UP, "bottom-up"),
                   G_DEFINE_ENUM_VALUE(EMBER_PANELS_AROUND, "around"))

G_DEFINE_ENUM_TYPE(EmberPanelSides, ember_panel_sides,
                   G_DEFINE_ENUM_VALUE(EMBER_PANELS_CANDIDATE, "candidate"),
                   G_DEFINE_ENUM_VALUE(EMBER_PANELS_BASELINE, "baseline"),
                   G_DEFINE_ENUM_VALUE(EMBER_PANELS_BOTH, "both"),
                   G_DEFINE_ENUM_VALUE(EMBER_PANELS_SIDE_BY_SIDE, "side-by-side"))

static EmberTreeShape
choose_shape(const EmberPanelSetOptions *options, guint row)
{
  switch (options->direction) {
  case EMBER_PANELS_BOTTOM_UP:
    return EMBER_TREE_BOTTOM_UP_SELF;
  case EMBER_PANELS_AROUND:
    return row == 0 ? EMBER_TREE_CALLERS : EMBER_TREE_CALLEES;
  default:
    if (options->by_part && options->comparison == NULL)
      return EMBER_TREE_BY_PART;
    return options->bounded ? EMBER_TREE_TOP_DOWN_BOUNDED : EMBER_TREE_TOP_DOWN;
  }
}

static EmberTree *
make_tree(const EmberPanelSetOptions *options, EmberTreeShape shape, EmberPanelSides side)
{
  return ember_tree_recipe_grow(&(EmberTreeRecipe){
      .snapshot = options->snapshot,
      .comparison = options->comparison,
      .shape = shape,
      .function = options->function,
      .widths = side == EMBER_PANELS_BASELINE ? EMBER_WIDTHS_BASE
                : side == EMBER_PANELS_BOTH   ? EMBER_WIDTHS_BOTH
                                              : EMBER_WIDTHS_CANDIDATE,
      .libraries = options->libraries,
      .opened = options->opened,
  });
}

static char *
make_caption(const EmberPanelSetOptions *options, guint row, guint column, guint n_columns)
{
  /* A flame graph's callers and callees meet at the function, and need no more words. */
  const gboolean names_row =
      options->direction == EMBER_PANELS_AROUND && options->kind == EMBER_LAYOUT_TREEMAP;
  const char *relation = row == 0 ? _("Callers") : _("Callees");
  const char *side = column == 0 ? _("Baseline") : _("Candidate");

  if (n_columns > 1 && names_row)
    return g_strdup_printf("%s · %s", side, relation);
  if (n_columns > 1 && row == 0)
    return g_strdup(side);
  return names_row ? g_strdup(relation) : NULL;
}

EmberPanelSet *
ember_panel_set_new(const EmberPanelSetOptions *options)
{
  EmberPanelSet *self = g_new0(EmberPanelSet, 1);
  const guint n_rows = options->direction == EMBER_PANELS_AROUND ? 2 : 1;
  const guint n_columns =
      options->comparison != NULL && options->sides == EMBER_PANELS_SIDE_BY_SIDE ? 2 : 1;

  for (guint row = 0; row < n_rows; row++) {
    for (guint column = 0; column < n_columns; column++) {
      const EmberPanelSides side = n_columns == 1 ? options->sides
                                   : column == 0  ? EMBER_PANELS_BASELINE
                                                  : EMBER_PANELS_CANDIDATE;
      EmberTree *tree = make_tree(options, choose_shape(options, row), side);

      self->panels[self->n_panels++] = (EmberPanel){
        .layout = ember_layout_new(tree, options->kind, options->order),
        .upward = n_rows == 2 ? row == 0 : options->upward,
        .caption = make_caption(options, row, column, n_columns),
        .row = row,
        .column = column,
      };
    }
  }
  return self;
}

EmberPanelSet *
ember_panel_set_new_for_layout(EmberLayout *layout, gboolean upward)
{
  EmberPanelSet *self = g_new0(EmberPanelSet, 1);

  self->panels[self->n_panels++] = (EmberPanel){ .layout = layout, .upward = upward };
  return self;
}

void
ember_panel_set_free(EmberPanelSet *self)
{
  for (guint i = 0; i < self->n_panels; i++) {
    ember_layout_free(self->panels[i].layout);
    g_free(self->panels[i].caption);
  }
  g_free(self);
}
