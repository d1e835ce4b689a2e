#include "ember-flame-view.h"

#include "ember-breadcrumb.h"
#include "ember-change-legend.h"
#include "ember-enum.h"
#include "ember-flame-focus.h"
#include "ember-flame-options.h"
#include "ember-flame-panels.h"
#include "ember-flame-picture.h"
#include "ember-folds.h"
#include "ember-heat.h"
#include "ember-kind-legend.h"
#include "ember-match-label.h"
#include "ember-my-code-button.h"
#include "ember-my-code.h"
#include "ember-notice.h"
#include "ember-tree-paths.h"

#include <glib/gi18n.h>

#define LARGE_WIDTH 1600
#define LARGE_HEIGHT 1000

typedef struct {
  EmberFlamePanels *panels;
  EmberBreadcrumb *breadcrumb;
  EmberMatchLabel *matched;
  GtkWidget *toolbar;
  GtkWidget *estimated;
  GtkWidget *comparison_bar;
  EmberChangeLegend *legend;
  EmberKindLegend *kind_legend;
  GtkDropDown *change;
  GtkDropDown *sides;
  GtkMenuButton *options_button;
  GMenuModel *flame_options;
  GtkStack *stack;
  EmberNotice *notice;
  GtkWidget *status;

  GSettings *options;
  GSimpleActionGroup *actions;
  EmberPanelDirection direction;
  guint32 center;   /* the function that a view around one function is about */
  guint32 selected; /* the last selection that this view has made or followed */
  guint n_reveals;
  guint8 *opened_groups;
  char *title; /* of the document, to tell another file from a reload */
  gboolean
      presents; /* the next panel set is the first of a file, and opens on the selected function */

  EmberFlameRecipe *recipe; /* of the panel set on show */
  guint kinds;              /* of code, in that */
  GBytes *matches;
} EmberFlameViewPrivate;

G_DEFINE_TYPE_WITH_PRIVATE(EmberFlameView, ember_flame_view, EMBER_TYPE_VIEW)

#define PRIVATE(self) ((EmberFlameViewPrivate *) ember_flame_view_get_instance_private(self))

static EmberDocument *
get_document(EmberFlameView *self)
{
  return ember_view_get_document(EMBER_VIEW(self));
}

static EmberFlameCanvas *
get_canvas(EmberFlameView *self)
{
  return ember_flame_panels_get_current(PRIVATE(self)->panels);
}

/* During a reload the panel set on show is still that of the profile before, whose ids differ. */
static gboolean
is_current(EmberFlameView *self)
{
  const EmberFlameRecipe *recipe = PRIVATE(self)->recipe;

  return recipe != NULL && get_document(self) != NULL &&
         recipe->options.snapshot->profile == ember_document_get_profile(get_document(self));
}

static const EmberTreeNode *
get_node(EmberFlameView *self, guint32 node)
{
  return ember_tree_get_node(ember_flame_canvas_get_layout(get_canvas(self))->tree, node);
}

/* The function that @node stands for in the document, or EMBER_NONE. */
static guint32
get_function(EmberFlameView *self, guint32 node)
{
  if (node == EMBER_NONE || !is_current(self) || get_node(self, node)->kind == EMBER_NODE_ROOT ||
      get_node(self, node)->kind == EMBER_NODE_PART)
    return EMBER_NONE;
  return get_node(self, node)->subject;
}

static void
show_breadcrumb(EmberFlameView *self)
{
  EmberFlameCanvas *canvas = get_canvas(self);

  ember_breadcrumb_show(PRIVATE(self)->breadcrumb, ember_flame_canvas_get_layout(canvas),
                        ember_flame_canvas_get_style(canvas), ember_flame_canvas_get_zoom(canvas));
}

/* For when the same node id has another path or other words. */
static void
rebuild_breadcrumb(EmberFlameView *self)
{
  ember_breadcrumb_show(PRIVATE(self)->breadcrumb, NULL, NULL, EMBER_ZOOM_ON(EMBER_ROOT));
  show_breadcrumb(self);
}

static void
apply_style(EmberFlameView *self)
{
  EmberFlameViewPrivate *priv = PRIVATE(self);
  EmberDocument *document = get_document(self);
  GBytes *matches =
      is_current(self) ? ember_search_get_matches(ember_document_get_search(document)) : NULL;
  EmberFrameStyle style = { .palette.dark =
                                adw_style_manager_get_dark(adw_style_manager_get_default()) };

  if (priv->recipe == NULL || document == NULL)
    return;
  g_clear_pointer(&priv->matches, g_bytes_unref);
  if (matches != NULL) {
    priv->matches = g_bytes_ref(matches);
    style.matches = g_bytes_get_data(matches, NULL);
  }
  style.palette.by = ember_display_options_get_color_by(ember_document_get_display(document));
  style.absolute = !ember_display_options_get_percent(ember_document_get_display(document));
  style.short_names = ember_display_options_get_short_names(ember_document_get_display(document));
  style.comparison = priv->recipe->options.comparison;
  style.by_self_change = ember_flame_options_color_self_change(priv->options);
  ember_flame_panels_set_style(priv->panels, &style,
                               is_current(self) ? priv->selected : EMBER_NONE);
  ember_change_legend_set_style(priv->legend, &style);
  ember_kind_legend_show(
      priv->kind_legend, &style.palette,
      style.palette.by == EMBER_COLOR_BY_KIND && style.comparison == NULL ? priv->kinds : 0);
}

/* Making a panel set. */

/* The job's input, and with a panel set its result. */
typedef struct {
  EmberFlameRecipe *recipe;
  EmberViewport viewport;
  gboolean folds;
  guint32 presented; /* the function to bring into view, or EMBER_NONE */
  EmberPanelSet *panel_set;
  guint32 presented_node; /* in the main panel */
  guint kinds;
} Work;

static void
free_work(gpointer data)
{
  Work *work = data;

  g_clear_pointer(&work->panel_set, ember_panel_set_free);
  ember_flame_recipe_unref(work->recipe);
  g_free(work);
}

/* A first layout grows and sorts the trees here, so that the main thread finds that done. */
static gpointer
make_panel_set(gpointer input, GCancellable *cancellable, GError **error)
{
  const Work *request = input;
  EmberPanelSet *panel_set = ember_flame_recipe_make_panel_set(request->recipe, cancellable, error);
  Work *result;

  if (panel_set == NULL)
    return NULL;
  for (guint i = 0; i < panel_set->n_panels; i++) {
    EmberLayout *layout = panel_set->panels[i].layout;

    if (request->folds)
      ember_layout_enable_folds(layout);
    ember_layout_update(layout, layout->zoom, &request->viewport);
  }
  result = g_memdup2(request, sizeof *request);
  result->recipe = ember_flame_recipe_ref(request->recipe);
  result->panel_set = panel_set;
  result->presented_node = ember_flame_focus_find_place(
      panel_set->panels[panel_set->n_panels - 1].layout, request->presented);
  result->kinds = ember_snapshot_find_kinds(request->recipe->options.snapshot);
  return result;
}

static gboolean
has_cost(const EmberPanelSet *panel_set)
{
  for (guint i = 0; i < panel_set->n_panels; i++) {
    const EmberLayout *layout = panel_set->panels[i].layout;

    if (ember_tree_get_node(layout->tree, layout->top)->weight > 0)
      return TRUE;
  }
  return FALSE;
}

/* Shows the panel set, or why there is none. The toolbar stays, since it holds the way back. */
static void
show_outcome(EmberFlameView *self, const Work *made, const GError *error)
{
  EmberFlameViewPrivate *priv = PRIVATE(self);
  const gboolean has_panel_set = made != NULL && has_cost(made->panel_set);

  if (made == NULL)
    ember_notice_set(priv->notice, "dialog-warning-symbolic", _("Library Frames Cannot Be Grouped"),
                     error->message, NULL);
  else if (!has_panel_set && made->recipe->options.direction == EMBER_PANELS_AROUND)
    ember_notice_set(
        priv->notice, "edit-find-symbolic", _("No Cost Here"),
        _("The selected function has no cost in this event, with these parts and filters."), NULL);
  else if (!has_panel_set)
    ember_notice_set(priv->notice, "edit-find-symbolic", _("No Cost to Show"),
                     _("Nothing is left of this event with these parts and filters."), NULL);
  gtk_stack_set_visible_child_name(priv->stack, has_panel_set ? "panels" : "empty");
  gtk_widget_set_visible(priv->status, has_panel_set);
}

/* If the function was selected on one stack, and the tree has that, goes there. */
static void
follow_selected_path(EmberFlameView *self)
{
  const GArray *path = ember_selection_get_path(ember_document_get_selection(get_document(self)));
  const EmberLayout *layout = ember_flame_canvas_get_layout(get_canvas(self));
  const guint32 node =
      path != NULL && layout != NULL ? ember_tree_find_path(layout->tree, path) : EMBER_NONE;

  if (node == EMBER_NONE)
    return;
  ember_flame_canvas_set_focused(get_canvas(self), node);
  ember_flame_canvas_reveal(get_canvas(self), node);
}

static void
on_panel_set_made(gpointer owner, gpointer result, const GError *error)
{
  EmberFlameView *self = owner;
  EmberFlameViewPrivate *priv = PRIVATE(self);
  Work *made = result;
  g_autoptr(GVariant) state = ember_view_take_pending_state(EMBER_VIEW(self));

  show_outcome(self, made, error);
  if (made == NULL)
    return;
  g_clear_pointer(&priv->recipe, ember_flame_recipe_unref);
  priv->recipe = ember_flame_recipe_ref(made->recipe);
  priv->kinds = made->kinds;
  priv->presents = FALSE;
  apply_style(self);
  ember_flame_panels_set_panel_set(priv->panels, g_steal_pointer(&made->panel_set));
  ember_flame_panels_focus_function(priv->panels, priv->selected, FALSE);
  if (made->presented_node != EMBER_NONE && made->presented == priv->selected)
    ember_flame_canvas_present(get_canvas(self), made->presented_node);
  follow_selected_path(self);
  if (state != NULL)
    ember_flame_panels_restore(priv->panels, state);
  gtk_widget_set_visible(priv->estimated, priv->recipe->options.snapshot->tree_is_estimated);
  gtk_widget_set_visible(priv->comparison_bar, priv->recipe->options.comparison != NULL);
  ember_flame_options_offer_parts(priv->options, G_ACTION_MAP(priv->actions),
                                  priv->recipe->options.comparison == NULL);
  rebuild_breadcrumb(self);
  free_work(made);
}

static void
start_panel_set(EmberFlameView *self)
{
  static const EmberJobType job = { make_panel_set, on_panel_set_made, free_work, free_work };
  EmberFlameViewPrivate *priv = PRIVATE(self);
  Work *request = g_new0(Work, 1);
  EmberPanelSetOptions *options;

  request->recipe = ember_flame_recipe_new(get_document(self), priv->opened_groups);
  options = &request->recipe->options;
  options->kind = EMBER_FLAME_VIEW_GET_CLASS(self)->layout_kind;
  options->direction = priv->center != EMBER_NONE || priv->direction != EMBER_PANELS_AROUND
                           ? priv->direction
                           : EMBER_PANELS_TOP_DOWN;
  options->function = priv->center;
  ember_flame_options_read(priv->options, options);
  request->folds = ember_flame_options_fold(priv->options);
  request->presented = priv->presents && options->kind == EMBER_LAYOUT_FLAME &&
                               options->direction != EMBER_PANELS_AROUND
                           ? priv->selected
                           : EMBER_NONE;
  request->viewport = ember_flame_canvas_get_viewport(get_canvas(self), options->kind);
  /* Before the first allocation there is no size, and a large window is the safe guess. */
  request->viewport.width = MAX(request->viewport.width, LARGE_WIDTH);
  request->viewport.height = MAX(request->viewport.height, LARGE_HEIGHT);
  ember_view_run(EMBER_VIEW(self), &job, request);
}

static void
ask_for_panel_set(EmberFlameView *self)
{
  ember_view_invalidate(EMBER_VIEW(self), EMBER_CHANGED_SNAPSHOT);
}

static void
ember_flame_view_save_state(EmberView *view, GVariantDict *state)
{
  EmberFlameViewPrivate *priv = PRIVATE(EMBER_FLAME_VIEW(view));
  const EmberProfile *profile = ember_document_get_profile(ember_view_get_document(view));

  if (!is_current(EMBER_FLAME_VIEW(view)))
    return;
  g_variant_dict_insert(state, "direction", "s",
                        ember_enum_to_nick(EMBER_TYPE_PANEL_DIRECTION, priv->direction));
  if (priv->center != EMBER_NONE)
    g_variant_dict_insert_value(state, "center", ember_function_to_variant(profile, priv->center));
  g_variant_dict_insert_value(state, "opened-groups",
                              ember_marked_functions_to_variant(profile, priv->opened_groups));
  ember_flame_panels_save(priv->panels, state);
}

/* What decides the trees. The rest of the state waits for them. */
static void
restore_shape(EmberFlameView *self, GVariant *state)
{
  EmberFlameViewPrivate *priv = PRIVATE(self);
  const EmberProfile *profile = ember_document_get_profile(get_document(self));
  const char *nick;
  int direction;

  if (!g_variant_lookup(state, "direction", "&s", &nick) ||
      !ember_enum_from_nick(EMBER_TYPE_PANEL_DIRECTION, nick, &direction))
    return;
  g_simple_action_set_state(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(priv->actions), "direction")),
      g_variant_new_string(nick));
  priv->direction = direction;
  priv->center = ember_lookup_function(state, "center", profile);
  priv->opened_groups = ember_lookup_marked_functions(state, "opened-groups", profile);
}

static void
ember_flame_view_refresh(EmberView *view, EmberChanges changes)
{
  EmberFlameView *self = EMBER_FLAME_VIEW(view);
  EmberFlameViewPrivate *priv = PRIVATE(self);
  const guint32 selected =
      ember_selection_get_function(ember_document_get_selection(get_document(self)));
  /* A click in this view selects too, but the view must not scroll or recenter for that. */
  const gboolean follows =
      ember_selection_take_reveal(ember_document_get_selection(get_document(self)),
                                  &priv->n_reveals) ||
      selected != priv->selected || changes & EMBER_CHANGED_PROFILE;

  priv->selected = selected;
  if (follows)
    priv->center = selected;
  if (changes & EMBER_CHANGED_PROFILE) {
    g_autofree char *before = priv->title;

    priv->title = g_strdup(ember_document_get_title(get_document(self)));
    priv->presents |= g_strcmp0(before, priv->title) != 0;
    g_clear_pointer(&priv->opened_groups, g_free);
  }
  if (changes & EMBER_CHANGED_PROFILE && ember_view_get_pending_state(view) != NULL)
    restore_shape(self, ember_view_get_pending_state(view));

  if (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_MY_CODE) ||
      (follows && priv->direction == EMBER_PANELS_AROUND))
    start_panel_set(self);
  else if (follows && is_current(self))
    ember_flame_panels_focus_function(priv->panels, selected, TRUE);
  if (changes == EMBER_CHANGED_SELECTION && is_current(self))
    follow_selected_path(self);
  if (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_SEARCH))
    ember_match_label_update(priv->matched, get_document(self));
  if (changes & (EMBER_CHANGED_SELECTION | EMBER_CHANGED_SEARCH | EMBER_CHANGED_DISPLAY))
    apply_style(self);
  if (changes & EMBER_CHANGED_DISPLAY) {
    g_action_group_change_action_state(
        G_ACTION_GROUP(priv->actions), "color-by",
        g_variant_new_string(ember_enum_to_nick(
            EMBER_TYPE_COLOR_BY,
            ember_display_options_get_color_by(ember_document_get_display(get_document(self))))));
    rebuild_breadcrumb(self);
  }
}

static char *
ember_flame_view_copy(EmberView *view)
{
  EmberFlameCanvas *canvas = get_canvas(EMBER_FLAME_VIEW(view));
  const guint32 node = ember_flame_canvas_get_focused(canvas);

  if (node == EMBER_NONE)
    return NULL;
  return g_strdup(ember_tree_get_name(ember_flame_canvas_get_layout(canvas)->tree, node));
}

static EmberPicture *
ember_flame_view_get_picture(EmberView *view)
{
  EmberFlameViewPrivate *priv = PRIVATE(EMBER_FLAME_VIEW(view));
  GtkWidget *panels = GTK_WIDGET(priv->panels);
  guint count;
  EmberFlameCanvas *const *canvases = ember_flame_panels_get_canvases(priv->panels, &count);

  if (count == 0 || gtk_stack_get_visible_child(priv->stack) != panels)
    return NULL;
  return ember_flame_picture_new(
      priv->recipe, canvases, count,
      GRAPHENE_SIZE_INIT(gtk_widget_get_width(panels), gtk_widget_get_height(panels)));
}

/* What the user does to a frame. */

static void
on_frame_chosen(EmberFlameView *self, guint node)
{
  const guint32 function = get_function(self, node);

  if (function == EMBER_NONE)
    return;
  PRIVATE(self)->selected = function;
  ember_selection_set_function(ember_document_get_selection(get_document(self)), function);
}

static void
toggle_group(EmberFlameView *self, guint32 function)
{
  EmberFlameViewPrivate *priv = PRIVATE(self);

  if (priv->opened_groups == NULL)
    priv->opened_groups = g_new0(guint8, priv->recipe->options.snapshot->profile->n_functions);
  priv->opened_groups[function] ^= 1;
  ask_for_panel_set(self);
}

static void
on_frame_activated(EmberFlameView *self, guint node)
{
  EmberFlameCanvas *canvas = get_canvas(self);
  const EmberZoom zoom = ember_flame_canvas_get_zoom(canvas);
  const EmberBox *box = ember_layout_find(ember_flame_canvas_get_layout(canvas), node);

  if (box != NULL && ember_fold_is_closed(&box->fold))
    ember_flame_canvas_toggle_fold(canvas, node);
  else if (get_node(self, node)->kind == EMBER_NODE_GROUP && is_current(self))
    toggle_group(self, get_function(self, node));
  else if (zoom.node == node)
    ember_flame_canvas_zoom_out(canvas);
  else
    ember_flame_canvas_zoom_to(canvas, node);
}

static void
on_crumb_chosen(EmberFlameView *self, guint node)
{
  gtk_widget_grab_focus(GTK_WIDGET(get_canvas(self)));
  ember_flame_canvas_zoom_to(get_canvas(self), node);
}

static void
on_menu_wanted(EmberFlameView *self, guint node, double x, double y)
{
  EmberFlameCanvas *canvas = get_canvas(self);
  const guint32 function = get_function(self, node);
  const EmberFold fold = ember_folds_place(ember_flame_canvas_get_layout(canvas), node).fold;
  g_autoptr(GMenu) items = g_menu_new();
  g_autofree char *stack = NULL;

  if (function == EMBER_NONE)
    return;
  stack = ember_frame_style_describe_stack(ember_flame_canvas_get_layout(canvas)->tree, node);
  g_menu_append(items, _("_Zoom to This Frame"), "flame.zoom");
  g_menu_append(items, _("Show Callers _and Callees"), "flame.center");
  if (fold.length > 0)
    g_menu_append(items, fold.is_open ? _("Fo_ld Frames") : _("Unfo_ld Frames"),
                  "flame.toggle-fold");
  if (get_node(self, node)->kind == EMBER_NODE_GROUP)
    g_menu_append(items, _("_Open Library Frames"), "flame.toggle-group");
  else if (PRIVATE(self)->recipe->my_code.enabled &&
           ember_tree_node_starts_opened_group(get_node(self, node)))
    g_menu_append(items, _("Cl_ose Library Frames"), "flame.toggle-group");
  ember_view_popup_function_menu(EMBER_VIEW(self), GTK_WIDGET(canvas), x, y, function, stack,
                                 G_MENU_MODEL(items));
}

/* Actions and options. */

static void
activate_zoom(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const guint32 node = ember_flame_canvas_get_focused(get_canvas(self));

  if (node != EMBER_NONE)
    ember_flame_canvas_zoom_to(get_canvas(self), node);
}

static void
activate_center(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_action_group_change_action_state(
      G_ACTION_GROUP(PRIVATE(self)->actions), "direction",
      g_variant_new_string(ember_enum_to_nick(EMBER_TYPE_PANEL_DIRECTION, EMBER_PANELS_AROUND)));
}

static void
activate_toggle_group(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const guint32 function = get_function(self, ember_flame_canvas_get_focused(get_canvas(self)));

  if (function != EMBER_NONE)
    toggle_group(self, function);
}

static void
activate_toggle_fold(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const guint32 node = ember_flame_canvas_get_focused(get_canvas(self));

  if (node != EMBER_NONE)
    ember_flame_canvas_toggle_fold(get_canvas(self), node);
}

static void
change_direction(GSimpleAction *action, GVariant *state, gpointer self)
{
  EmberFlameViewPrivate *priv = PRIVATE(self);
  int direction;

  if (!ember_enum_from_nick(EMBER_TYPE_PANEL_DIRECTION, g_variant_get_string(state, NULL),
                            &direction))
    return;
  g_simple_action_set_state(action, state);
  priv->direction = direction;
  priv->center = priv->selected;
  ask_for_panel_set(self);
}

/* A function has one colour in all views of a document, so this is no option of the view's own. */
static void
change_color_by(GSimpleAction *action, GVariant *state, gpointer self)
{
  int by;

  if (!ember_enum_from_nick(EMBER_TYPE_COLOR_BY, g_variant_get_string(state, NULL), &by))
    return;
  g_simple_action_set_state(action, state);
  if (get_document(self) != NULL)
    g_object_set(ember_document_get_display(get_document(self)), "color-by", by, NULL);
}

static void
on_option_changed(EmberFlameView *self, const char *key)
{
  if (g_str_equal(key, EMBER_KEY_FLAME_CHANGE))
    apply_style(self);
  else
    ask_for_panel_set(self);
}

static void
add_actions(EmberFlameView *self)
{
  static const GActionEntry entries[] = {
    { "zoom", activate_zoom },
    { "center", activate_center },
    { "toggle-fold", activate_toggle_fold },
    { "toggle-group", activate_toggle_group },
    { "direction", NULL, "s", "'top-down'", change_direction },
    { "color-by", NULL, "s", "'name'", change_color_by },
  };
  EmberFlameViewPrivate *priv = PRIVATE(self);

  priv->actions = g_simple_action_group_new();
  g_action_map_add_action_entries(G_ACTION_MAP(priv->actions), entries, G_N_ELEMENTS(entries),
                                  self);
  priv->options = ember_flame_options_new(G_ACTION_MAP(priv->actions), priv->change, priv->sides);
  ember_view_keep_options(EMBER_VIEW(self), priv->options);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "flame", G_ACTION_GROUP(priv->actions));
  g_signal_connect_object(priv->options, "changed", G_CALLBACK(on_option_changed), self,
                          G_CONNECT_SWAPPED);
}

static void
ember_flame_view_constructed(GObject *object)
{
  EmberFlameViewPrivate *priv = PRIVATE(EMBER_FLAME_VIEW(object));

  G_OBJECT_CLASS(ember_flame_view_parent_class)->constructed(object);
  if (EMBER_FLAME_VIEW_GET_CLASS(object)->layout_kind == EMBER_LAYOUT_FLAME)
    g_menu_append_section(G_MENU(gtk_menu_button_get_menu_model(priv->options_button)), NULL,
                          priv->flame_options);
}

static void
ember_flame_view_dispose(GObject *object)
{
  EmberFlameViewPrivate *priv = PRIVATE(EMBER_FLAME_VIEW(object));

  g_clear_object(&priv->options);
  g_clear_pointer(&priv->recipe, ember_flame_recipe_unref);
  g_clear_object(&priv->actions);
  G_OBJECT_CLASS(ember_flame_view_parent_class)->dispose(object);
  g_clear_pointer(&priv->matches, g_bytes_unref);
  g_clear_pointer(&priv->title, g_free);
  g_clear_pointer(&priv->opened_groups, g_free);
}

static void
ember_flame_view_class_init(EmberFlameViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  EmberViewClass *view_class = EMBER_VIEW_CLASS(klass);

  G_OBJECT_CLASS(klass)->constructed = ember_flame_view_constructed;
  G_OBJECT_CLASS(klass)->dispose = ember_flame_view_dispose;
  view_class->refresh = ember_flame_view_refresh;
  view_class->copy = ember_flame_view_copy;
  view_class->save_state = ember_flame_view_save_state;
  view_class->get_picture = ember_flame_view_get_picture;
  klass->layout_kind = EMBER_LAYOUT_FLAME;

  g_type_ensure(EMBER_TYPE_BREADCRUMB);
  g_type_ensure(EMBER_TYPE_CHANGE_LEGEND);
  g_type_ensure(EMBER_TYPE_FLAME_PANELS);
  g_type_ensure(EMBER_TYPE_KIND_LEGEND);
  g_type_ensure(EMBER_TYPE_MATCH_LABEL);
  g_type_ensure(EMBER_TYPE_MY_CODE_BUTTON);
  g_type_ensure(EMBER_TYPE_NOTICE);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-flame-view.ui"));
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, panels);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, breadcrumb);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, matched);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, estimated);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, toolbar);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, comparison_bar);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, legend);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, kind_legend);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, change);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, sides);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, options_button);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, flame_options);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, stack);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, notice);
  gtk_widget_class_bind_template_child_private(widget_class, EmberFlameView, status);
  gtk_widget_class_bind_template_callback(widget_class, show_breadcrumb);
  gtk_widget_class_bind_template_callback(widget_class, on_crumb_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_frame_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_frame_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_menu_wanted);
}

static void
ember_flame_view_init(EmberFlameView *self)
{
  PRIVATE(self)->center = EMBER_NONE;
  PRIVATE(self)->selected = EMBER_NONE;
  gtk_widget_init_template(GTK_WIDGET(self));
  ember_let_labels_shrink(PRIVATE(self)->toolbar);
  add_actions(self);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(apply_style),
                          self, G_CONNECT_SWAPPED);
}

struct _EmberTreemapView {
  EmberFlameView parent_instance;
};

G_DEFINE_FINAL_TYPE(EmberTreemapView, ember_treemap_view, EMBER_TYPE_FLAME_VIEW)

static void
ember_treemap_view_class_init(EmberTreemapViewClass *klass)
{
  EMBER_FLAME_VIEW_CLASS(klass)->layout_kind = EMBER_LAYOUT_TREEMAP;
}

static void
ember_treemap_view_init(EmberTreemapView *self)
{
}
