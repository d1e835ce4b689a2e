#include "ember-graph-view.h"

#include "ember-chooser.h"
#include "ember-notice.h"
#include "ember-save.h"
#include "ember-settings.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.25

typedef struct {
  AdwBin *controls;
  GtkWidget *cut_label;
  GtkWidget *candidate_label;
  GtkSpinner *spinner;
  GMenu *menu;
  GtkStack *stack;
  EmberGraphCanvas *canvas;
  EmberNotice *failure;

  GSettings *options;
  EmberGraphSubject *subject;
  GCancellable *saving;
} EmberGraphViewPrivate;

typedef struct {
  EmberGraphSubject *subject;
  char *path;
} Saving;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(EmberGraphView, ember_graph_view, EMBER_TYPE_VIEW)

static const char *const zoom_actions[] = { "graph.zoom-in", "graph.zoom-out",
                                            "graph.zoom-to-fit" };

static EmberGraphViewPrivate *
get_private(gpointer self)
{
  return ember_graph_view_get_instance_private(self);
}

static gpointer
lay_out(gpointer subject, GCancellable *cancellable, GError **error)
{
  return ember_graph_layout_new(subject, cancellable, error);
}

static void
set_layout(EmberGraphView *self, const EmberGraphLayout *layout)
{
  gtk_spinner_stop(get_private(self)->spinner);
  ember_graph_canvas_set_layout(get_private(self)->canvas, layout);
  for (guint i = 0; i < G_N_ELEMENTS(zoom_actions); i++)
    gtk_widget_action_set_enabled(GTK_WIDGET(self), zoom_actions[i], layout != NULL);
}

static void
on_laid_out(gpointer self, gpointer result, const GError *error)
{
  const EmberGraphViewPrivate *priv = get_private(self);
  g_autoptr(EmberGraphLayout) layout = result;

  set_layout(self, layout);
  /* The toolbar stays, as a smaller graph may be the cure. */
  if (error != NULL)
    ember_notice_set(priv->failure, "dialog-warning-symbolic", _("The Graph Cannot Be Laid Out"),
                     error->message, NULL);
  gtk_stack_set_visible_child(priv->stack,
                              error != NULL ? GTK_WIDGET(priv->failure) : GTK_WIDGET(priv->canvas));
}

void
ember_graph_view_show(EmberGraphView *self, EmberGraphSubject *subject, gboolean is_cut)
{
  g_return_if_fail(EMBER_IS_GRAPH_VIEW(self));

  static const EmberJobType job = { lay_out, on_laid_out,
                                    (GDestroyNotify) ember_graph_subject_unref,
                                    (GDestroyNotify) ember_graph_layout_unref };
  EmberGraphViewPrivate *priv = get_private(self);

  g_clear_pointer(&priv->subject, ember_graph_subject_unref);
  priv->subject = subject;
  gtk_widget_set_visible(priv->cut_label, is_cut);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "graph.save-dot", subject != NULL);
  if (subject != NULL)
    ember_view_run(EMBER_VIEW(self), &job, ember_graph_subject_ref(subject));
  else
    set_layout(self, NULL);
}

static void
ember_graph_view_refresh(EmberView *view, EmberChanges changes)
{
  EmberGraphView *self = EMBER_GRAPH_VIEW(view);
  const EmberGraphViewClass *klass = EMBER_GRAPH_VIEW_GET_CLASS(self);
  const EmberGraphViewPrivate *priv = get_private(self);
  EmberDocument *document = ember_view_get_document(view);
  const guint32 function = ember_selection_get_function(ember_document_get_selection(document));

  if (changes & EMBER_CHANGED_PROFILE || function == EMBER_NONE)
    ember_graph_view_show(self, NULL, FALSE);
  ember_graph_canvas_set_style(
      priv->canvas, ember_display_options_get_color_by(ember_document_get_display(document)),
      ember_search_get_matches(ember_document_get_search(document)));
  if (!(changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_SELECTION | EMBER_CHANGED_DISPLAY)))
    return;
  if (function == EMBER_NONE) {
    ember_view_cancel(view);
    ember_view_show_empty(view, "edit-find-symbolic", _("No Function Selected"),
                          _(klass->invitation), NULL);
    return;
  }

  gtk_widget_set_visible(priv->candidate_label, ember_document_get_comparison(document) != NULL);
  ember_view_show_content(view);
  gtk_spinner_start(priv->spinner);
  klass->load(self, function);
}

static EmberPicture *
ember_graph_view_get_picture(EmberView *view)
{
  const EmberGraphLayout *layout = ember_graph_canvas_get_layout(get_private(view)->canvas);
  const EmberPalette palette = { ember_display_options_get_color_by(
      ember_document_get_display(ember_view_get_document(view))) };

  return layout != NULL ? ember_graph_picture_new(layout, &palette) : NULL;
}

static gpointer
write_dot(gpointer input, GCancellable *cancellable, GError **error)
{
  const Saving *saving = input;
  g_autoptr(GBytes) bytes = ember_graph_subject_write_dot(saving->subject);

  return ember_save_bytes(saving->path, bytes, cancellable, error)
             ? g_filename_display_basename(saving->path)
             : NULL;
}

static void
free_saving(gpointer data)
{
  Saving *saving = data;

  ember_graph_subject_unref(saving->subject);
  g_free(saving->path);
  g_free(saving);
}

static void
on_saved(gpointer owner, gpointer result, const GError *error)
{
  g_autofree char *name = result;

  if (error != NULL)
    ember_show_toast(owner, "%s", error->message);
  else
    ember_show_toast(owner, _("Saved “%s”"), name);
}

void
ember_graph_view_save_dot(EmberGraphView *self, const char *path)
{
  g_return_if_fail(EMBER_IS_GRAPH_VIEW(self));

  static const EmberJobType job = { write_dot, on_saved, free_saving, g_free };
  Saving *saving = g_new(Saving, 1);

  *saving = (Saving){ ember_graph_subject_ref(get_private(self)->subject), g_strdup(path) };
  ember_job_start(&get_private(self)->saving, &job, self, saving);
}

static void
on_file_chosen(GtkWidget *widget, const char *path, const GError *error)
{
  if (path == NULL)
    on_saved(widget, NULL, error);
  else if (get_private(widget)->subject != NULL)
    ember_graph_view_save_dot(EMBER_GRAPH_VIEW(widget), path);
}

static void
choose_file(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_choose_to_save(widget, _("Save as DOT"),
                       ember_document_get_title(ember_view_get_document(EMBER_VIEW(widget))), ".gv",
                       on_file_chosen);
}

static void
zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberGraphCanvas *canvas = get_private(widget)->canvas;

  if (g_str_equal(action, "graph.zoom-to-fit"))
    ember_graph_canvas_zoom_to_fit(canvas);
  else
    ember_graph_canvas_zoom_by(canvas,
                               g_str_equal(action, "graph.zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP);
}

static void
on_node_activated(EmberGraphView *self, guint node)
{
  EMBER_GRAPH_VIEW_GET_CLASS(self)->activate_node(self, node);
}

static void
on_node_menu(EmberGraphView *self, guint node, double x, double y)
{
  EMBER_GRAPH_VIEW_GET_CLASS(self)->pop_up_menu(self, node, x, y);
}

static void
on_option_changed(EmberView *view, const char *key)
{
  if (!g_str_equal(key, "graph-overview"))
    ember_view_invalidate(view, EMBER_CHANGED_DISPLAY);
}

static gboolean
ember_graph_view_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(get_private(widget)->canvas));
}

static void
ember_graph_view_dispose(GObject *object)
{
  EmberGraphViewPrivate *priv = get_private(object);

  ember_job_cancel(&priv->saving);
  g_clear_object(&priv->options);
  g_clear_pointer(&priv->subject, ember_graph_subject_unref);
  /* GTK 4.8 cannot dispose of the template of a parent class; EmberView lets the content go. */
  G_OBJECT_CLASS(ember_graph_view_parent_class)->dispose(object);
}

static void
ember_graph_view_class_init(EmberGraphViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  EmberViewClass *view_class = EMBER_VIEW_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_graph_view_dispose;
  widget_class->grab_focus = ember_graph_view_grab_focus;
  view_class->refresh = ember_graph_view_refresh;
  view_class->get_picture = ember_graph_view_get_picture;

  g_type_ensure(EMBER_TYPE_GRAPH_CANVAS);
  g_type_ensure(EMBER_TYPE_NOTICE);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-graph-view.ui"));
  gtk_widget_class_bind_template_child_private(widget_class, EmberGraphView, controls);
  gtk_widget_class_bind_template_child_private(widget_class, EmberGraphView, cut_label);
  gtk_widget_class_bind_template_child_private(widget_class, EmberGraphView, candidate_label);
  gtk_widget_class_bind_template_child_private(widget_class, EmberGraphView, spinner);
  gtk_widget_class_bind_template_child_private(widget_class, EmberGraphView, menu);
  gtk_widget_class_bind_template_child_private(widget_class, EmberGraphView, stack);
  gtk_widget_class_bind_template_child_private(widget_class, EmberGraphView, canvas);
  gtk_widget_class_bind_template_child_private(widget_class, EmberGraphView, failure);
  gtk_widget_class_bind_template_callback(widget_class, on_node_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_node_menu);

  for (guint i = 0; i < G_N_ELEMENTS(zoom_actions); i++)
    gtk_widget_class_install_action(widget_class, zoom_actions[i], NULL, zoom);
  gtk_widget_class_install_action(widget_class, "graph.save-dot", NULL, choose_file);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_plus, 0, "graph.zoom-in", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_equal, 0, "graph.zoom-in", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_minus, 0, "graph.zoom-out", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_0, 0, "graph.zoom-to-fit", NULL);
}

static void
ember_graph_view_init(EmberGraphView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  ember_graph_view_show(self, NULL, FALSE);
}

void
ember_graph_view_set_up(EmberGraphView *self, const char *label, GtkWidget *controls,
                        GMenuModel *menu, const char *const *keys)
{
  g_return_if_fail(EMBER_IS_GRAPH_VIEW(self));

  EmberGraphViewPrivate *priv = get_private(self);
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();

  gtk_accessible_update_property(GTK_ACCESSIBLE(priv->canvas), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                 -1);
  g_menu_prepend_section(priv->menu, NULL, menu);
  priv->options = ember_settings_new_for_view(keys);
  ember_view_keep_options(EMBER_VIEW(self), priv->options);
  for (guint i = 0; keys[i] != NULL; i++)
    ember_settings_add_action(priv->options, keys[i], G_ACTION_MAP(actions));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "graph", G_ACTION_GROUP(actions));
  g_settings_bind(priv->options, "graph-overview", priv->canvas, "show-overview",
                  G_SETTINGS_BIND_GET);
  g_signal_connect_object(priv->options, "changed", G_CALLBACK(on_option_changed), self,
                          G_CONNECT_SWAPPED);
  adw_bin_set_child(priv->controls, controls);
}

GSettings *
ember_graph_view_get_options(EmberGraphView *self)
{
  g_return_val_if_fail(EMBER_IS_GRAPH_VIEW(self), NULL);

  return get_private(self)->options;
}

EmberGraphCanvas *
ember_graph_view_get_canvas(EmberGraphView *self)
{
  g_return_val_if_fail(EMBER_IS_GRAPH_VIEW(self), NULL);

  return get_private(self)->canvas;
}
