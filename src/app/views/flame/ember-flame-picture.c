#include "ember-flame-picture.h"

#include "ember-caption.h"
#include "ember-flame-svg.h"

#include <glib/gi18n.h>

/* The window's own trees stay on the main thread, so the picture grows its own. */
typedef struct {
  EmberFlameRecipe *recipe;
  EmberPanelSet *panel_set; /* made at the first call */
  EmberZoom zooms[EMBER_MAX_PANELS];
  GArray *paths[EMBER_MAX_PANELS]; /* Step, from each zoomed node up */
  EmberFrameStyle style;
  guint8 *matches;
  double aspect;
} Subject;

typedef struct {
  EmberNodeKind kind;
  guint32 subject;
} Step;

static void
free_subject(gpointer data)
{
  Subject *self = data;

  for (guint i = 0; i < EMBER_MAX_PANELS; i++)
    g_clear_pointer(&self->paths[i], g_array_unref);
  g_clear_pointer(&self->panel_set, ember_panel_set_free);
  ember_flame_recipe_unref(self->recipe);
  g_free(self->matches);
  g_free(self);
}

static GArray *
record_path(const EmberTree *tree, guint32 id)
{
  GArray *path = g_array_new(FALSE, FALSE, sizeof(Step));

  while (id != EMBER_ROOT) {
    const EmberTreeNode *node = ember_tree_get_node(tree, id);
    const Step step = { node->kind, node->subject };

    g_array_append_val(path, step);
    id = node->parent;
  }
  return path;
}

static guint32
follow_path(EmberTree *tree, const GArray *path)
{
  guint32 id = EMBER_ROOT;

  for (guint i = path->len; i-- > 0;) {
    const Step *step = &g_array_index(path, Step, i);
    guint32 child;
    guint32 count = ember_tree_get_children(tree, id, &child);

    for (; count > 0; count--, child++) {
      const EmberTreeNode *node = ember_tree_get_node(tree, child);

      if (node->kind == step->kind && node->subject == step->subject)
        break;
    }
    if (count == 0)
      break;
    id = child;
  }
  return id;
}

static GBytes *
draw(gpointer data, const EmberPictureSetup *setup, GCancellable *cancellable, GError **error)
{
  Subject *self = data;
  EmberFlameSvgOptions options = ember_flame_svg_options_new(setup->dark);
  g_autofree char *caption =
      ember_caption_new(self->recipe->options.snapshot, self->recipe->options.comparison, NULL, 0,
                        setup->full_command);

  if (self->panel_set == NULL)
    self->panel_set = ember_flame_recipe_make_panel_set(self->recipe, cancellable, error);
  if (self->panel_set == NULL)
    return NULL;
  for (guint i = 0; i < self->panel_set->n_panels; i++) {
    EmberLayout *layout = self->panel_set->panels[i].layout;

    self->zooms[i].node = follow_path(layout->tree, self->paths[i]);
    ember_layout_set_zoom(layout, self->zooms[i]);
  }
  options.style = self->style;
  options.style.palette.dark = setup->dark;
  options.style.full_command = setup->full_command;
  options.title = setup->title;
  options.subtitle =
      setup->subtitle != NULL && setup->subtitle[0] != '\0' ? setup->subtitle : caption;
  options.max_depth = setup->max_depth;
  if (setup->min_width > 0)
    options.min_width = setup->min_width;
  options.width = setup->width;
  options.treemap_aspect = self->aspect;
  return ember_flame_svg_write(self->panel_set, &options, setup->format, setup->scale, error);
}

EmberPicture *
ember_flame_picture_new(EmberFlameRecipe *recipe, EmberFlameCanvas *const *canvases, guint n_panels,
                        graphene_size_t size)
{
  Subject *self = g_new0(Subject, 1);
  const gboolean is_flame = recipe->options.kind == EMBER_LAYOUT_FLAME;
  EmberPicture *picture;

  self->recipe = ember_flame_recipe_ref(recipe);
  self->style = *ember_flame_canvas_get_style(canvases[0]);
  self->matches = g_memdup2(self->style.matches, recipe->options.snapshot->profile->n_functions);
  self->style.matches = self->matches;
  self->aspect = MAX(size.height, 1) / MAX(size.width, 1);
  for (guint i = 0; i < n_panels; i++) {
    self->zooms[i] = ember_flame_canvas_get_zoom(canvases[i]);
    self->paths[i] =
        record_path(ember_flame_canvas_get_layout(canvases[i])->tree, self->zooms[i].node);
  }
  picture = ember_picture_new(is_flame ? _("Flame Graph") : _("Treemap"), size.width, draw, self,
                              free_subject);
  picture->has_subtitle = TRUE;
  picture->has_depth = is_flame;
  return picture;
}
