#include "ember-call-tree-view.h"

#include "ember-call-tree-columns.h"
#include "ember-frame-style.h"
#include "ember-my-code-button.h"
#include "ember-my-code.h"
#include "ember-notice.h"
#include "ember-settings.h"
#include "ember-tree-paths.h"
#include "ember-tree-shape.h"

#include <glib/gi18n.h>

/* "Expand All Below" stops about here: nobody reads more, and an estimated tree may not end. */
#define MAX_ROWS_OPENED_AT_ONCE 10000U

struct _EmberCallTreeView {
  EmberView parent_instance;

  EmberCallTreeRows rows;
  /* By direction, top-down first: what was open when it last had rows. */
  EmberOutlineState *states[2];
  guint slide_source;
  guint8 *opened_groups;  /* by the function that starts them; NULL until there is one */
  gboolean opening_group; /* the next tree is to show the frames of the selected one */

  GtkStack *stack;
  EmberTable *table;
  EmberNotice *failure;
  GtkToggleButton *bottom_up;
  GtkWidget *toolbar;
  GtkWidget *estimated;
  GtkMenuButton *columns_button;
  GMenuModel *row_menu;
};

G_DEFINE_FINAL_TYPE(EmberCallTreeView, ember_call_tree_view, EMBER_TYPE_VIEW)

static EmberOutline *
get_outline(EmberCallTreeView *self)
{
  return self->rows.tree->outline;
}

static EmberTree *
get_tree(EmberCallTreeView *self)
{
  return ember_outline_get_tree(get_outline(self));
}

static const EmberTreeNode *
get_node(EmberCallTreeView *self, guint32 node)
{
  return ember_tree_get_node(get_tree(self), node);
}

static guint32
get_selected(EmberCallTreeView *self)
{
  return self->rows.tree != NULL ? self->rows.tree->selected : EMBER_NONE;
}

static void
slide(gpointer data)
{
  EmberCallTreeView *self = data;

  self->slide_source = 0;
  ember_call_tree_columns_slide(self->table, &self->rows);
}

/* The scroll position settles in the middle of a layout, where cells must not change. */
static void
queue_slide(EmberCallTreeView *self)
{
  if (self->slide_source == 0)
    self->slide_source = g_idle_add_once(slide, self);
}

/* Brings the table up to date with the outline. */
static void
show_rows(EmberCallTreeView *self, gboolean scroll)
{
  const guint row = ember_outline_find_row(get_outline(self), get_selected(self));

  ember_table_set_length(self->table, ember_outline_get_length(get_outline(self)));
  ember_table_select(self->table, row);
  if (scroll && row != EMBER_NO_ROW)
    ember_table_scroll_to(self->table, row);
  queue_slide(self);
}

static void
select_node(EmberCallTreeView *self, guint32 node)
{
  self->rows.tree->selected = node;
  queue_slide(self);
  ember_selection_set_function(ember_document_get_selection(self->rows.document),
                               get_node(self, node)->subject);
}

static void
move_to(EmberCallTreeView *self, guint32 node)
{
  if (node != EMBER_ROOT)
    select_node(self, node);
  show_rows(self, TRUE);
}

/* Growing the tree */

static void
save_state(EmberCallTreeView *self)
{
  EmberOutlineState **state;

  if (self->rows.tree == NULL || ember_outline_get_length(get_outline(self)) == 0)
    return;
  state = &self->states[ember_tree_looks_up(get_tree(self))];
  g_clear_pointer(state, ember_outline_state_unref);
  *state = ember_outline_save(get_outline(self), get_selected(self));
}

static void
clear_rows(EmberCallTreeView *self)
{
  ember_table_set_length(self->table, 0);
  g_clear_pointer(&self->rows.tree, ember_call_tree_free);
}

/* Opens the heaviest way through the group that starts at @node. */
static void
open_group_frames(EmberCallTreeView *self, guint32 node)
{
  while (node != EMBER_NONE && ember_tree_node_is_in_opened_group(get_node(self, node))) {
    ember_outline_set_open(get_outline(self), node, TRUE);
    if (ember_tree_get_children(get_tree(self), node, &node) == 0)
      break;
  }
}

static void
ember_call_tree_view_save_state(EmberView *view, GVariantDict *state)
{
  EmberCallTreeView *self = EMBER_CALL_TREE_VIEW(view);

  if (self->rows.tree == NULL)
    return;
  g_variant_dict_insert_value(state, "open", ember_outline_to_variant(get_outline(self)));
  g_variant_dict_insert_value(
      state, "opened-groups",
      ember_marked_functions_to_variant(ember_tree_get_snapshot(get_tree(self))->profile,
                                        self->opened_groups));
  if (get_selected(self) != EMBER_NONE)
    g_variant_dict_insert_value(state, "selected",
                                ember_tree_path_to_variant(get_tree(self), get_selected(self)));
}

static void
restore_rows(EmberCallTreeView *self)
{
  g_autoptr(GVariant) state = ember_view_take_pending_state(EMBER_VIEW(self));
  guint32 selected;

  if (state == NULL)
    return;
  ember_lookup_outline(state, "open", get_outline(self));
  selected = ember_lookup_tree_path(state, "selected", get_tree(self));
  self->rows.tree->selected =
      ember_outline_find_row(get_outline(self), selected) != EMBER_NONE ? selected : EMBER_NONE;
}

static void
on_grown(gpointer owner, gpointer result, const GError *error)
{
  EmberCallTreeView *self = owner;
  EmberCallTree *before = self->rows.tree;
  gboolean turned;

  gtk_stack_set_visible_child(self->stack,
                              result != NULL ? GTK_WIDGET(self->table) : GTK_WIDGET(self->failure));
  if (result == NULL) {
    /* Only the patterns can fail, and the button that edits them must stay on screen. */
    clear_rows(self);
    ember_notice_set(self->failure, "dialog-warning-symbolic",
                     _("Library Frames Cannot Be Grouped"), error->message, NULL);
    ember_view_show_content(EMBER_VIEW(self));
    return;
  }
  self->rows.tree = result;
  turned = before == NULL || ember_tree_looks_up(ember_outline_get_tree(before->outline)) !=
                                 ember_tree_looks_up(get_tree(self));
  if (self->opening_group && self->rows.tree->is_grouped)
    open_group_frames(self, get_selected(self));
  self->opening_group = FALSE;
  restore_rows(self);
  ember_call_tree_select_function(
      self->rows.tree,
      ember_selection_get_function(ember_document_get_selection(self->rows.document)));

  show_rows(self, turned || !self->rows.tree->kept_its_path);
  ember_call_tree_columns_update(self->table, &self->rows);
  gtk_widget_set_visible(self->estimated, ember_call_tree_is_estimated(self->rows.tree));
  g_clear_pointer(&before, ember_call_tree_free);

  if (ember_table_get_length(self->table) > 0)
    ember_view_show_content(EMBER_VIEW(self));
  else
    ember_view_show_empty(EMBER_VIEW(self), "edit-find-symbolic", _("No Cost to Show"),
                          _("Nothing is left of this event with these parts and filters."), NULL);
}

static void
grow(EmberCallTreeView *self)
{
  static const EmberJobType job = { ember_call_tree_grow, on_grown, ember_call_tree_request_free,
                                    ember_call_tree_free };
  const gboolean bottom_up = gtk_toggle_button_get_active(self->bottom_up);
  EmberCallTreeRequest *request = ember_call_tree_request_new(self->rows.document, bottom_up);

  if (self->states[bottom_up] != NULL)
    request->state = ember_outline_state_ref(self->states[bottom_up]);
  request->opened_groups = g_memdup2(self->opened_groups, request->snapshot->profile->n_functions);
  ember_view_run(EMBER_VIEW(self), &job, request);
}

static void
reveal_selection(EmberCallTreeView *self)
{
  const guint32 before = get_selected(self);

  ember_call_tree_select_function(
      self->rows.tree,
      ember_selection_get_function(ember_document_get_selection(self->rows.document)));
  /* A click in this view must not undo a selection of several rows. */
  if (get_selected(self) != before)
    show_rows(self, TRUE);
}

static void
ember_call_tree_view_refresh(EmberView *view, EmberChanges changes)
{
  EmberCallTreeView *self = EMBER_CALL_TREE_VIEW(view);

  self->rows.document = ember_view_get_document(view);
  if (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_MY_CODE)) {
    save_state(self);
    if (changes & EMBER_CHANGED_PROFILE)
      clear_rows(self);
    if (changes & EMBER_CHANGED_MY_CODE)
      g_clear_pointer(&self->opened_groups, g_free);
    if (self->opened_groups == NULL && ember_view_get_pending_state(view) != NULL)
      self->opened_groups =
          ember_lookup_marked_functions(ember_view_get_pending_state(view), "opened-groups",
                                        ember_document_get_profile(self->rows.document));
    grow(self);
  } else if ((changes & EMBER_CHANGED_SELECTION) && self->rows.tree != NULL) {
    reveal_selection(self);
  }
  if (changes & (EMBER_CHANGED_SEARCH | EMBER_CHANGED_DISPLAY))
    ember_table_refresh(self->table);
}

/* Rows */

/* Shows the frames of the group at @id, or groups them again. FALSE if it is neither. */
static gboolean
toggle_group(EmberCallTreeView *self, guint32 id)
{
  const EmberTreeNode *node = get_node(self, id);
  const gboolean open = node->kind == EMBER_NODE_GROUP;

  if (!open && !(self->rows.tree->is_grouped && ember_tree_node_starts_opened_group(node)))
    return FALSE;
  if (self->opened_groups == NULL)
    self->opened_groups =
        g_new0(guint8, ember_tree_get_snapshot(get_tree(self))->profile->n_functions);
  self->opened_groups[node->subject] = open;
  self->opening_group = open;
  select_node(self, id);
  ember_view_invalidate(EMBER_VIEW(self), EMBER_CHANGED_SNAPSHOT);
  return TRUE;
}

static void
set_open(EmberCallTreeView *self, guint32 node, gboolean open)
{
  ember_outline_set_open(get_outline(self), node, open);
  if (get_selected(self) != EMBER_NONE &&
      ember_outline_find_row(get_outline(self), get_selected(self)) == EMBER_NONE)
    select_node(self, node);
  show_rows(self, FALSE);
}

static void
on_row_selected(EmberCallTreeView *self, guint row)
{
  select_node(self, ember_outline_get_node(get_outline(self), row));
}

static void
on_row_activated(EmberCallTreeView *self, guint row)
{
  const guint32 node = ember_outline_get_node(get_outline(self), row);

  if (!toggle_group(self, node))
    set_open(self, node, !ember_outline_is_open(get_outline(self), node));
}

/* As in other trees, Right on an open row goes to its first child, and Left on a closed one to its
 * parent. */
static void
on_row_expand(EmberCallTreeView *self, guint row, gboolean open)
{
  const guint32 id = ember_outline_get_node(get_outline(self), row);
  const EmberTreeNode *node = get_node(self, id);

  if (open == ember_outline_is_open(get_outline(self), id))
    move_to(self, open ? ember_outline_get_node(get_outline(self), row + 1) : node->parent);
  else if (!node->has_children)
    toggle_group(self, id);
  else
    set_open(self, id, open);
}

static void
on_row_menu(EmberCallTreeView *self, guint row, double x, double y)
{
  const guint32 id = ember_outline_get_node(get_outline(self), row);
  const EmberTreeNode *node = get_node(self, id);
  g_autofree char *stack = ember_frame_style_describe_stack(get_tree(self), id);
  g_autoptr(GMenu) menu = g_menu_new();

  select_node(self, id);
  if (node->kind == EMBER_NODE_GROUP)
    g_menu_append(menu, _("Show Library Frames"), "tree.toggle-group");
  else if (self->rows.tree->is_grouped && ember_tree_node_starts_opened_group(node))
    g_menu_append(menu, _("Group Library Frames"), "tree.toggle-group");
  if (node->has_children)
    g_menu_append_section(menu, NULL, self->row_menu);
  ember_view_popup_function_menu(EMBER_VIEW(self), GTK_WIDGET(self->table), x, y, node->subject,
                                 stack, G_MENU_MODEL(menu));
}

static char *
ember_call_tree_view_copy(EmberView *view)
{
  return ember_table_copy_selected(EMBER_CALL_TREE_VIEW(view)->table);
}

/* Actions */

static void
activate_hot_path(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberCallTreeView *self = user_data;

  if (self->rows.tree != NULL)
    move_to(self, ember_outline_open_hot_path(get_outline(self), EMBER_ROOT));
}

static void
activate_hot_path_below(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberCallTreeView *self = user_data;

  if (get_selected(self) == EMBER_NONE)
    return;
  ember_outline_set_open(get_outline(self), get_selected(self), TRUE);
  move_to(self, ember_outline_open_hot_path(get_outline(self), get_selected(self)));
}

static void
activate_expand_below(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberCallTreeView *self = user_data;

  if (get_selected(self) == EMBER_NONE)
    return;
  ember_outline_open_below(get_outline(self), get_selected(self), MAX_ROWS_OPENED_AT_ONCE);
  show_rows(self, FALSE);
}

static void
activate_collapse_all(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberCallTreeView *self = user_data;

  if (self->rows.tree == NULL)
    return;
  ember_outline_close_all(get_outline(self));
  if (ember_outline_find_row(get_outline(self), get_selected(self)) == EMBER_NONE)
    self->rows.tree->selected = EMBER_NONE;
  show_rows(self, TRUE);
}

static void
activate_reveal(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberCallTreeView *self = user_data;

  if (self->rows.tree == NULL)
    return;
  reveal_selection(self);
  show_rows(self, TRUE);
  if (get_selected(self) == EMBER_NONE)
    ember_show_toast(GTK_WIDGET(self), _("The selected function has no row in this tree"));
}

static void
activate_toggle_group(GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberCallTreeView *self = user_data;

  if (get_selected(self) != EMBER_NONE)
    toggle_group(self, get_selected(self));
}

static void
on_direction_changed(EmberCallTreeView *self)
{
  ember_view_invalidate(EMBER_VIEW(self), EMBER_CHANGED_SNAPSHOT);
}

static void
on_columns_changed(EmberCallTreeView *self)
{
  ember_call_tree_columns_update(self->table, &self->rows);
  queue_slide(self);
}

/* The type */

static void
ember_call_tree_view_dispose(GObject *object)
{
  EmberCallTreeView *self = EMBER_CALL_TREE_VIEW(object);

  g_signal_handlers_disconnect_by_data(self->rows.options, self);
  G_OBJECT_CLASS(ember_call_tree_view_parent_class)->dispose(object);
  g_clear_handle_id(&self->slide_source, g_source_remove);
}

static void
ember_call_tree_view_finalize(GObject *object)
{
  EmberCallTreeView *self = EMBER_CALL_TREE_VIEW(object);

  g_clear_pointer(&self->rows.tree, ember_call_tree_free);
  for (guint i = 0; i < G_N_ELEMENTS(self->states); i++)
    g_clear_pointer(&self->states[i], ember_outline_state_unref);
  g_free(self->opened_groups);
  g_object_unref(self->rows.options);
  G_OBJECT_CLASS(ember_call_tree_view_parent_class)->finalize(object);
}

static void
ember_call_tree_view_class_init(EmberCallTreeViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_call_tree_view_dispose;
  G_OBJECT_CLASS(klass)->finalize = ember_call_tree_view_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_call_tree_view_refresh;
  EMBER_VIEW_CLASS(klass)->copy = ember_call_tree_view_copy;
  EMBER_VIEW_CLASS(klass)->save_state = ember_call_tree_view_save_state;

  g_type_ensure(EMBER_TYPE_MY_CODE_BUTTON);
  g_type_ensure(EMBER_TYPE_NOTICE);
  g_type_ensure(EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-call-tree-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, stack);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, table);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, failure);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, bottom_up);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, estimated);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, toolbar);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, columns_button);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, row_menu);
  gtk_widget_class_bind_template_callback(widget_class, on_direction_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_row_expand);
  gtk_widget_class_bind_template_callback(widget_class, on_row_menu);

  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_asterisk, 0, "tree.expand-below", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_h, 0, "tree.hot-path-below", NULL);
}

static void
ember_call_tree_view_init(EmberCallTreeView *self)
{
  static const GActionEntry entries[] = {
    { "hot-path", activate_hot_path },
    { "hot-path-below", activate_hot_path_below },
    { "expand-below", activate_expand_below },
    { "collapse-all", activate_collapse_all },
    { "reveal", activate_reveal },
    { "toggle-group", activate_toggle_group },
  };
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  GSettings *options = ember_settings_new_for_view(
      (const char *[]){ EMBER_KEY_TREE_COLUMNS, "call-tree-bottom-up", NULL });
  g_autoptr(GMenuModel) columns =
      ember_call_tree_columns_create_menu(options, G_ACTION_MAP(actions));

  self->rows.options = options;
  ember_view_keep_options(EMBER_VIEW(self), options);
  gtk_widget_init_template(GTK_WIDGET(self));
  ember_let_labels_shrink(self->toolbar);
  g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "tree", G_ACTION_GROUP(actions));
  gtk_menu_button_set_menu_model(self->columns_button, columns);

  ember_call_tree_columns_add(self->table, &self->rows);
  g_signal_connect_object(ember_table_get_vadjustment(self->table), "value-changed",
                          G_CALLBACK(queue_slide), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(ember_table_get_vadjustment(self->table), "changed",
                          G_CALLBACK(queue_slide), self, G_CONNECT_SWAPPED);
  on_columns_changed(self);
  g_signal_connect_swapped(options, "changed::" EMBER_KEY_TREE_COLUMNS,
                           G_CALLBACK(on_columns_changed), self);
  g_settings_bind(options, "call-tree-bottom-up", self->bottom_up, "active",
                  G_SETTINGS_BIND_DEFAULT);
}
