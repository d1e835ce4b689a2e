#include "ember-workspace.h"

#include "ember-activity-strip.h"
#include "ember-calls-pane.h"
#include "ember-change-summary.h"
#include "ember-code-view.h"
#include "ember-details-pane.h"
#include "ember-document-runs.h"
#include "ember-durations.h"
#include "ember-export-dialog.h"
#include "ember-filter-bar.h"
#include "ember-filter-form.h"
#include "ember-function-pane.h"
#include "ember-menus.h"
#include "ember-notes-pane.h"
#include "ember-overview-view.h"
#include "ember-page-actions.h"
#include "ember-pages.h"
#include "ember-parts-pane.h"
#include "ember-picker.h"
#include "ember-runs-pane.h"
#include "ember-settings.h"
#include "ember-view-split.h"
#include "ember-workspace-state.h"

#include <glib/gi18n.h>

#define MOST_PART_ROWS 6
/* What two views side by side need, in pixels. */
#define ROOM_FOR_TWO_VIEWS 840

struct _EmberWorkspace {
  AdwBin parent_instance;

  GtkPaned *columns;
  GtkPaned *sidebar;
  GtkPaned *rows;
  EmberFunctionPane *function_pane;
  EmberView *notes_pane;
  GtkWidget *lower_sidebar;
  EmberView *runs_pane;
  EmberView *parts_pane;
  EmberView *change_summary;
  EmberView *activity_strip;
  GtkMenuButton *reading_button;
  GtkMenuButton *filter_button;
  EmberView *filter_form;
  EmberView *filter_bar;
  EmberViewSplit *split;
  EmberDetailsPane *details_pane;
  GtkStack *details; /* its pages */

  EmberDocument *document;
  EmberPageActions *actions;
  /* The pages are made one by one while the profile loads, which keeps the window responsive. */
  const EmberPageInfo *next_detail;
  guint build_source;
  EmberSplit split_before;
  gboolean has_hidden_sidebar; /* to make room for two views */
};

G_DEFINE_FINAL_TYPE(EmberWorkspace, ember_workspace, ADW_TYPE_BIN)

/* Until the user moves the divider, the parts take what a few rows need. */
static void
fit_parts_pane(EmberWorkspace *self)
{
  const EmberProfile *profile = ember_document_get_profile(self->document);
  const guint most =
      ember_document_is_comparing(self->document) ? MOST_PART_ROWS / 2 : MOST_PART_ROWS;
  gboolean moved;

  g_object_get(self->sidebar, "position-set", &moved, NULL);
  ember_parts_pane_set_least_rows(EMBER_PARTS_PANE(self->parts_pane),
                                  moved || profile == NULL ? 1 : MIN(profile->n_parts, most));
}

static void
choose_panes(EmberWorkspace *self, const EmberProfile *profile)
{
  const guint n_runs = ember_document_count_runs(self->document);
  const gboolean comparing = ember_document_is_comparing(self->document);
  const gboolean has_parts = profile->n_parts > n_runs;
  const gboolean parts_matter =
      has_parts || ember_document_count_active_parts(self->document) < n_runs;

  gtk_widget_set_visible(GTK_WIDGET(self->change_summary), comparing);
  gtk_widget_set_visible(GTK_WIDGET(self->runs_pane), comparing);
  gtk_widget_set_visible(GTK_WIDGET(self->parts_pane), parts_matter);
  gtk_widget_set_visible(self->lower_sidebar, comparing || parts_matter);
  fit_parts_pane(self);
  ember_page_set_visible(self->details, "parts", profile->n_parts > 1);
  ember_page_set_visible(self->details, "durations", ember_profile_has_durations(profile));
  ember_page_set_visible(self->details, "cycle", (profile->features & EMBER_HAS_GRAPH) != 0);
}

static void
add_calls_page(EmberWorkspace *self)
{
  GtkWidget *box = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "spacing", 1, NULL);

  for (EmberDirection direction = EMBER_CALLERS; direction <= EMBER_CALLEES; direction++) {
    GtkWidget *pane = ember_calls_pane_new(direction);

    ember_view_set_document(EMBER_VIEW(pane), self->document);
    gtk_box_append(GTK_BOX(box), pane);
  }
  gtk_widget_add_css_class(box, "side-by-side");
  gtk_stack_add_titled(self->details, box, "calls", _("Calls"));
}

static void
restore_page(GtkStack *stack, const char *key)
{
  g_autofree char *name = g_settings_get_string(ember_settings_get(), key);
  GtkWidget *page = gtk_stack_get_child_by_name(stack, name);

  if (page != NULL)
    gtk_stack_set_visible_child(stack, page);
}

static gboolean
build_next_page(gpointer data)
{
  EmberWorkspace *self = data;

  if (ember_view_split_build_next(self->split))
    return G_SOURCE_CONTINUE;
  if (gtk_stack_get_child_by_name(self->details, "calls") == NULL) {
    add_calls_page(self);
  } else if (self->next_detail->name != NULL) {
    ember_page_add(self->next_detail++, self->details, self->document);
  } else {
    restore_page(self->details, "detail");
    g_clear_handle_id(&self->build_source, g_source_remove);
  }
  return self->build_source != 0;
}

static void
on_document_changed(EmberWorkspace *self, EmberChanges changes)
{
  const EmberProfile *profile = ember_document_get_profile(self->document);

  if (profile == NULL)
    return;
  while (self->build_source != 0)
    build_next_page(self);
  if (changes & EMBER_CHANGED_PROFILE) {
    g_autoptr(GMenuModel) reading =
        ember_make_reading_menu(profile, ember_document_get_analysis(self->document)->split_by);

    ember_menu_button_set_choices(self->reading_button, reading);
    gtk_widget_set_visible(GTK_WIDGET(self->reading_button), reading != NULL);
  }
  if (changes & EMBER_CHANGED_QUERY)
    choose_panes(self, profile);
  if (changes & EMBER_CHANGED_PROFILE) {
    g_autoptr(GVariant) state = ember_document_take_window_state(self->document);

    if (state != NULL)
      ember_workspace_state_restore(state, self->document, self->split, self->details);
  }
}

static void
restore_position(GtkPaned *paned, const char *key, int size)
{
  const double share = g_settings_get_double(ember_settings_get(), key);

  if (share > 0)
    gtk_paned_set_position(paned, (int) (share * size));
}

static void
restore_positions(EmberWorkspace *self, int width, int height, int rows_height)
{
  restore_position(self->columns, "sidebar-share", width);
  restore_position(self->sidebar, "functions-share", height);
  restore_position(self->rows, "view-share", rows_height);
}

/* The window may have been resized while the profile was loading, and the summary of a comparison
 * takes its own height. */
static gboolean
restore_to_real_size(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  if (!gtk_widget_get_mapped(widget) || gtk_widget_get_width(widget) == 0)
    return G_SOURCE_CONTINUE;
  restore_positions(EMBER_WORKSPACE(widget), gtk_widget_get_width(widget),
                    gtk_widget_get_height(widget),
                    gtk_widget_get_height(GTK_WIDGET(EMBER_WORKSPACE(widget)->rows)));
  return G_SOURCE_REMOVE;
}

static void
save_position(GtkPaned *paned, const char *key)
{
  const int size =
      gtk_widget_get_size(GTK_WIDGET(paned), gtk_orientable_get_orientation(GTK_ORIENTABLE(paned)));
  gboolean moved;

  g_object_get(paned, "position-set", &moved, NULL);
  if (moved && size > 0 && gtk_widget_get_mapped(gtk_paned_get_start_child(paned)) &&
      gtk_widget_get_mapped(gtk_paned_get_end_child(paned)))
    g_settings_set_double(ember_settings_get(), key, (double) gtk_paned_get_position(paned) / size);
}

void
ember_workspace_save_layout(EmberWorkspace *self)
{
  g_return_if_fail(EMBER_IS_WORKSPACE(self));

  GSettings *settings = ember_settings_get();
  const EmberViewLayout layout = ember_view_split_get_layout(self->split);

  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  save_position(self->columns, "sidebar-share");
  save_position(self->sidebar, "functions-share");
  save_position(self->rows, "view-share");
  ember_view_layout_remember(&layout);
  g_settings_set_string(settings, "detail", gtk_stack_get_visible_child_name(self->details));
}

GVariant *
ember_workspace_get_state(EmberWorkspace *self)
{
  g_return_val_if_fail(EMBER_IS_WORKSPACE(self), NULL);

  return ember_workspace_state_save(self->document, self->split, self->details);
}

GActionGroup *
ember_workspace_get_actions(EmberWorkspace *self)
{
  g_return_val_if_fail(EMBER_IS_WORKSPACE(self), NULL);

  return G_ACTION_GROUP(self->actions);
}

static void
focus_next_pane(GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
  EmberWorkspace *self = workspace;
  GtkWidget *const panes[] = { GTK_WIDGET(self->function_pane),
                               GTK_WIDGET(self->notes_pane),
                               self->lower_sidebar,
                               ember_view_split_get_stack(self->split, 0),
                               ember_view_split_get_stack(self->split, 1),
                               GTK_WIDGET(self->details) };
  guint current = G_N_ELEMENTS(panes) - 1;

  for (guint i = 0; i < G_N_ELEMENTS(panes); i++)
    if (panes[i] != NULL && gtk_widget_get_focus_child(panes[i]) != NULL)
      current = i;
  for (guint step = 1; step <= G_N_ELEMENTS(panes); step++) {
    GtkWidget *pane = panes[(current + step) % G_N_ELEMENTS(panes)];

    if (pane != NULL && gtk_widget_get_mapped(pane) && ember_focus_content(pane))
      return;
  }
}

/* In a small window the function list gives way to a second view, and comes back when that goes. */
static void
make_room(EmberWorkspace *self)
{
  const int width = gtk_widget_get_width(GTK_WIDGET(self->split));
  EmberSplit split;

  g_object_get(self->split, "split", &split, NULL);
  if (split != EMBER_SPLIT_BESIDE && self->has_hidden_sidebar) {
    self->has_hidden_sidebar = FALSE;
    g_settings_set_boolean(ember_settings_get(), "show-sidebar", TRUE);
  } else if (split == EMBER_SPLIT_BESIDE && self->split_before != split && width > 0 &&
             width < ROOM_FOR_TWO_VIEWS && gtk_widget_get_visible(GTK_WIDGET(self->sidebar))) {
    self->has_hidden_sidebar = TRUE;
    g_settings_set_boolean(ember_settings_get(), "show-sidebar", FALSE);
    ember_focus_content(GTK_WIDGET(ember_view_split_get_view(self->split)));
    ember_show_toast(GTK_WIDGET(self), "%s", _("F9 brings the function list back"));
  }
  self->split_before = split;
}

static void
show_view(GSimpleAction *action, GVariant *index, gpointer workspace)
{
  ember_view_split_show_tab(EMBER_WORKSPACE(workspace)->split, g_variant_get_int32(index));
}

static void
show_page(GSimpleAction *action, GVariant *name, gpointer workspace)
{
  ember_view_split_show(EMBER_WORKSPACE(workspace)->split, g_variant_get_string(name, NULL));
}

static void
show_overview(GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
  EmberView *view = ember_view_split_show(EMBER_WORKSPACE(workspace)->split, "overview");

  ember_overview_view_present(EMBER_OVERVIEW_VIEW(view),
                              g_str_equal(g_action_get_name(G_ACTION(action)), "about-profile"));
}

/* Code that is on show is searched first. From its find bar, the key goes on to the functions. */
static void
focus_search(GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
  EmberWorkspace *self = workspace;
  gpointer view = GTK_WIDGET(ember_view_split_get_view(self->split));

  if (EMBER_IS_CODE_VIEW(view) && ember_code_view_start_search(view))
    return;
  g_settings_set_boolean(ember_settings_get(), "show-sidebar", TRUE);
  ember_function_pane_focus_search(self->function_pane);
}

static void
open_filters(GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
  EmberWorkspace *self = workspace;

  gtk_menu_button_popup(self->filter_button);
  gtk_widget_grab_focus(GTK_WIDGET(self->filter_form));
}

static void
export_view(GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
  EmberWorkspace *self = workspace;
  EmberView *view = ember_view_split_get_view(self->split);
  const EmberViewClass *klass = EMBER_VIEW_GET_CLASS(view);
  g_autoptr(EmberPicture) picture = NULL;

  if (klass->get_picture != NULL && ember_view_get_empty_title(view) == NULL)
    picture = klass->get_picture(view);
  ember_export_dialog_present(GTK_WIDGET(view), self->document, picture);
}

static const GActionEntry own_actions[] = {
  { "find", focus_search },      { "next-pane", focus_next_pane },   { "filter", open_filters },
  { "view", show_view, "i" },    { "page", show_page, "s" },         { "export", export_view },
  { "overview", show_overview }, { "about-profile", show_overview },
};

static gboolean
ember_workspace_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(EMBER_WORKSPACE(widget)->function_pane));
}

static void
ember_workspace_dispose(GObject *object)
{
  g_clear_handle_id(&EMBER_WORKSPACE(object)->build_source, g_source_remove);
  g_clear_object(&EMBER_WORKSPACE(object)->actions);
  G_OBJECT_CLASS(ember_workspace_parent_class)->dispose(object);
}

static void
ember_workspace_class_init(EmberWorkspaceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_workspace_dispose;
  widget_class->grab_focus = ember_workspace_grab_focus;

  g_type_ensure(EMBER_TYPE_ACTIVITY_STRIP);
  g_type_ensure(EMBER_TYPE_CHANGE_SUMMARY);
  g_type_ensure(EMBER_TYPE_DETAILS_PANE);
  g_type_ensure(EMBER_TYPE_FILTER_BAR);
  g_type_ensure(EMBER_TYPE_FILTER_FORM);
  g_type_ensure(EMBER_TYPE_FUNCTION_PANE);
  g_type_ensure(EMBER_TYPE_NOTES_PANE);
  g_type_ensure(EMBER_TYPE_PARTS_PANE);
  g_type_ensure(EMBER_TYPE_RUNS_PANE);
  g_type_ensure(EMBER_TYPE_VIEW_SPLIT);
  gtk_widget_class_set_css_name(widget_class, "workspace");
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-workspace.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, columns);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, sidebar);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, rows);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, function_pane);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, notes_pane);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, lower_sidebar);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, runs_pane);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, parts_pane);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, change_summary);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, activity_strip);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, reading_button);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, filter_button);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, filter_form);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, filter_bar);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, split);
  gtk_widget_class_bind_template_child(widget_class, EmberWorkspace, details_pane);
}

static void
ember_workspace_init(EmberWorkspace *self)
{
  GSettings *settings = ember_settings_get();

  gtk_widget_init_template(GTK_WIDGET(self));
  self->details = ember_details_pane_get_stack(self->details_pane);
  g_settings_bind(settings, "show-sidebar", self->sidebar, "visible", G_SETTINGS_BIND_GET);
  g_settings_bind(settings, "show-threads", self->activity_strip, "visible", G_SETTINGS_BIND_GET);
  g_settings_bind(settings, "show-details", self->details_pane, "visible", G_SETTINGS_BIND_GET);
}

EmberWorkspace *
ember_workspace_new(EmberDocument *document, int width, int height)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(document), NULL);

  EmberWorkspace *self = g_object_new(EMBER_TYPE_WORKSPACE, NULL);
  EmberView *const panes[] = { EMBER_VIEW(self->function_pane),
                               self->notes_pane,
                               self->runs_pane,
                               self->parts_pane,
                               self->change_summary,
                               self->activity_strip,
                               self->filter_form,
                               self->filter_bar,
                               EMBER_VIEW(self->details_pane) };
  g_autoptr(GPropertyAction) split = g_property_action_new("split", self->split, "split");

  self->document = document;
  self->actions =
      ember_page_actions_new(GTK_WIDGET(self), document, own_actions, G_N_ELEMENTS(own_actions));
  g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(split));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "win", G_ACTION_GROUP(self->actions));
  for (guint i = 0; i < G_N_ELEMENTS(panes); i++)
    ember_view_set_document(panes[i], document);
  ember_view_split_set_document(self->split, document);
  self->next_detail = ember_detail_pages;
  self->build_source = g_idle_add(build_next_page, self);

  restore_positions(self, width, height, height);
  gtk_widget_add_tick_callback(GTK_WIDGET(self), restore_to_real_size, NULL, NULL);

  g_signal_connect_object(document, "changed", G_CALLBACK(on_document_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->sidebar, "notify::position-set", G_CALLBACK(fit_parts_pane), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->split, "notify::split", G_CALLBACK(make_room), self,
                          G_CONNECT_SWAPPED);
  on_document_changed(self, EMBER_CHANGED_ALL);
  return self;
}
