#include "ember-view.h"

#include "ember-function-menu.h"
#include "ember-notice.h"
#include "ember-properties.h"
#include "ember-settings.h"

#include <glib/gi18n.h>

typedef struct {
  EmberDocument *document;
  GtkWidget *content;
  GtkWidget *notice; /* made when it is first needed */
  GtkWidget *menu;   /* the last context menu */
  GSettings *options;
  GVariant *pending_state;

  EmberChanges pending;
  guint refresh_source;
  GCancellable *job;
  gboolean is_held_up; /* the notice is ours, not the subclass's */
} EmberViewPrivate;

enum {
  PROP_DOCUMENT = 1,
  PROP_CONTENT,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(EmberView, ember_view, GTK_TYPE_WIDGET)

static gboolean
has_active_part(const EmberSnapshotSet *snapshots)
{
  for (guint32 i = 0; i < snapshots->query->profile->n_parts; i++)
    if (snapshots->query->active_parts[i])
      return TRUE;
  return FALSE;
}

static void
refresh(EmberView *self)
{
  EmberViewPrivate *priv = ember_view_get_instance_private(self);
  const EmberViewClass *klass = EMBER_VIEW_GET_CLASS(self);
  const EmberSnapshotSet *snapshots;
  EmberChanges changes;

  g_clear_handle_id(&priv->refresh_source, g_source_remove);
  snapshots = priv->document != NULL ? ember_document_get_snapshots(priv->document) : NULL;
  if (snapshots == NULL || priv->pending == 0)
    return;

  if (!klass->works_without_parts && !has_active_part(snapshots)) {
    ember_view_cancel(self);
    ember_view_show_empty(self, "checkbox-symbolic", _("No Part Is Active"),
                          klass->is_minor ? NULL : _("Choose a part to see its costs."), NULL);
    priv->is_held_up = TRUE;
    return;
  }
  if (klass->needs_positions && ember_document_await_positions(priv->document)) {
    ember_view_show_empty(self, "content-loading-symbolic", _("Reading Costs by Line…"), NULL,
                          NULL);
    priv->is_held_up = TRUE;
    return;
  }
  if (priv->is_held_up)
    ember_view_show_content(self);
  changes = priv->pending;
  priv->pending = 0;
  klass->refresh(self, changes);
}

static gboolean
refresh_when_idle(gpointer data)
{
  EmberViewPrivate *priv = ember_view_get_instance_private(data);

  priv->refresh_source = 0;
  refresh(data);
  return G_SOURCE_REMOVE;
}

void
ember_view_invalidate(EmberView *self, EmberChanges changes)
{
  g_return_if_fail(EMBER_IS_VIEW(self));

  EmberViewPrivate *priv = ember_view_get_instance_private(self);

  priv->pending |= changes;
  if (changes & EMBER_CHANGED_PROFILE) {
    ember_view_cancel(self);
    /* Only closed: GTK 4.8's tooltip timer outlives a popover that is removed while it is open. */
    if (priv->menu != NULL)
      gtk_popover_popdown(GTK_POPOVER(priv->menu));
  }
  /* Ahead of input, so that no click meets ids of a profile that has gone. */
  if (priv->refresh_source == 0 && gtk_widget_get_mapped(GTK_WIDGET(self)))
    priv->refresh_source = g_idle_add_full(G_PRIORITY_HIGH, refresh_when_idle, self, NULL);
}

static void
ember_view_map(GtkWidget *widget)
{
  GTK_WIDGET_CLASS(ember_view_parent_class)->map(widget);
  ember_view_invalidate(EMBER_VIEW(widget), 0);
}

static gboolean
copy_to_clipboard(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  EmberView *self = EMBER_VIEW(widget);
  const EmberViewClass *klass = EMBER_VIEW_GET_CLASS(self);
  g_autofree char *text = NULL;

  if (klass->copy != NULL && ember_view_get_empty_title(self) == NULL)
    text = klass->copy(self);
  if (text != NULL)
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
  return text != NULL;
}

static void
ember_view_dispose(GObject *object)
{
  EmberView *self = EMBER_VIEW(object);
  EmberViewPrivate *priv = ember_view_get_instance_private(self);

  ember_view_set_document(self, NULL);
  ember_view_cancel(self);
  g_clear_handle_id(&priv->refresh_source, g_source_remove);
  g_clear_pointer(&priv->menu, gtk_widget_unparent);
  g_clear_pointer(&priv->notice, gtk_widget_unparent);
  g_clear_object(&priv->options);
  g_clear_pointer(&priv->pending_state, g_variant_unref);
  ember_view_set_content(self, NULL);
  G_OBJECT_CLASS(ember_view_parent_class)->dispose(object);
}

static void
ember_view_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  const EmberViewPrivate *priv = ember_view_get_instance_private(EMBER_VIEW(object));

  if (id == PROP_DOCUMENT)
    g_value_set_object(value, priv->document);
  else if (id == PROP_CONTENT)
    g_value_set_object(value, priv->content);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void
ember_view_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id == PROP_DOCUMENT)
    ember_view_set_document(EMBER_VIEW(object), g_value_get_object(value));
  else if (id == PROP_CONTENT)
    ember_view_set_content(EMBER_VIEW(object), g_value_get_object(value));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void
ember_view_class_init(EmberViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  object_class->dispose = ember_view_dispose;
  object_class->get_property = ember_view_get_property;
  object_class->set_property = ember_view_set_property;
  widget_class->map = ember_view_map;

  properties[PROP_DOCUMENT] =
      g_param_spec_object("document", NULL, NULL, EMBER_TYPE_DOCUMENT, EMBER_READ_WRITE);
  properties[PROP_CONTENT] =
      g_param_spec_object("content", NULL, NULL, GTK_TYPE_WIDGET, EMBER_READ_WRITE);
  g_object_class_install_properties(object_class, N_PROPS, properties);

  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_css_name(widget_class, "emberview");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, copy_to_clipboard, NULL);
}

static void
ember_view_init(EmberView *self)
{
}

EmberDocument *
ember_view_get_document(EmberView *self)
{
  g_return_val_if_fail(EMBER_IS_VIEW(self), NULL);

  const EmberViewPrivate *priv = ember_view_get_instance_private(self);

  return priv->document;
}

void
ember_view_set_document(EmberView *self, EmberDocument *document)
{
  g_return_if_fail(EMBER_IS_VIEW(self));

  EmberViewPrivate *priv = ember_view_get_instance_private(self);

  if (priv->document == document)
    return;
  if (priv->document != NULL)
    g_signal_handlers_disconnect_by_data(priv->document, self);
  g_set_object(&priv->document, document);
  if (document != NULL)
    g_signal_connect_swapped(document, "changed", G_CALLBACK(ember_view_invalidate), self);
  ember_view_invalidate(self, EMBER_CHANGED_ALL);
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_DOCUMENT]);
}

void
ember_view_set_content(EmberView *self, GtkWidget *content)
{
  g_return_if_fail(EMBER_IS_VIEW(self));

  EmberViewPrivate *priv = ember_view_get_instance_private(self);

  if (priv->content == content)
    return;
  /* A subclass that disposes of its template may have unparented it already. */
  if (priv->content != NULL && gtk_widget_get_parent(priv->content) != NULL)
    gtk_widget_unparent(priv->content);
  if (content != NULL)
    gtk_widget_insert_after(content, GTK_WIDGET(self), NULL);
  g_set_object(&priv->content, content);
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_CONTENT]);
}

void
ember_view_run(EmberView *self, const EmberJobType *type, gpointer input)
{
  g_return_if_fail(EMBER_IS_VIEW(self));

  EmberViewPrivate *priv = ember_view_get_instance_private(self);

  ember_job_start(&priv->job, type, self, input);
}

void
ember_view_cancel(EmberView *self)
{
  g_return_if_fail(EMBER_IS_VIEW(self));

  EmberViewPrivate *priv = ember_view_get_instance_private(self);

  ember_job_cancel(&priv->job);
}

gboolean
ember_view_is_running(EmberView *self)
{
  g_return_val_if_fail(EMBER_IS_VIEW(self), FALSE);

  const EmberViewPrivate *priv = ember_view_get_instance_private(self);

  return priv->job != NULL;
}

GVariant *
ember_view_get_state(EmberView *self)
{
  g_return_val_if_fail(EMBER_IS_VIEW(self), NULL);

  const EmberViewPrivate *priv = ember_view_get_instance_private(self);
  const EmberViewClass *klass = EMBER_VIEW_GET_CLASS(self);
  GVariantDict state;

  /* A view that has not been on screen yet passes on what it was given. */
  g_variant_dict_init(&state, priv->pending_state);
  if (priv->pending_state == NULL && klass->save_state != NULL)
    klass->save_state(self, &state);
  if (priv->options != NULL)
    g_variant_dict_insert_value(&state, "options", ember_settings_save_options(priv->options));
  return g_variant_dict_end(&state);
}

void
ember_view_set_state(EmberView *self, GVariant *state)
{
  g_return_if_fail(EMBER_IS_VIEW(self) && g_variant_is_of_type(state, G_VARIANT_TYPE_VARDICT));

  EmberViewPrivate *priv = ember_view_get_instance_private(self);
  g_autoptr(GVariant) options = g_variant_lookup_value(state, "options", G_VARIANT_TYPE_VARDICT);

  g_clear_pointer(&priv->pending_state, g_variant_unref);
  priv->pending_state = g_variant_ref(state);
  if (priv->options != NULL && options != NULL)
    ember_settings_restore_options(priv->options, options);
}

void
ember_view_keep_options(EmberView *self, GSettings *options)
{
  g_return_if_fail(EMBER_IS_VIEW(self) && G_IS_SETTINGS(options));

  EmberViewPrivate *priv = ember_view_get_instance_private(self);

  g_set_object(&priv->options, options);
}

GVariant *
ember_view_get_pending_state(EmberView *self)
{
  g_return_val_if_fail(EMBER_IS_VIEW(self), NULL);

  const EmberViewPrivate *priv = ember_view_get_instance_private(self);

  return priv->pending_state;
}

GVariant *
ember_view_take_pending_state(EmberView *self)
{
  g_return_val_if_fail(EMBER_IS_VIEW(self), NULL);

  EmberViewPrivate *priv = ember_view_get_instance_private(self);

  return g_steal_pointer(&priv->pending_state);
}

static void
set_empty(EmberView *self, gboolean empty)
{
  EmberViewPrivate *priv = ember_view_get_instance_private(self);

  priv->is_held_up = FALSE;
  if (priv->content != NULL)
    gtk_widget_set_visible(priv->content, !empty);
  if (priv->notice != NULL)
    gtk_widget_set_visible(priv->notice, empty);
}

void
ember_view_show_empty(EmberView *self, const char *icon_name, const char *title,
                      const char *description, const char *command)
{
  g_return_if_fail(EMBER_IS_VIEW(self));

  EmberViewPrivate *priv = ember_view_get_instance_private(self);

  if (priv->notice == NULL) {
    priv->notice = g_object_new(EMBER_TYPE_NOTICE, NULL);
    gtk_widget_set_parent(priv->notice, GTK_WIDGET(self));
  }
  ember_notice_set(EMBER_NOTICE(priv->notice), icon_name, title, description, command);
  set_empty(self, TRUE);
}

void
ember_view_show_lack(EmberView *self, const char *icon_name, const char *title, EmberLack lack)
{
  const EmberLackAdvice advice =
      ember_lack_advise(ember_document_get_profile(ember_view_get_document(self)), lack);

  ember_view_show_empty(self, icon_name, title, advice.text, advice.command);
}

void
ember_view_show_content(EmberView *self)
{
  g_return_if_fail(EMBER_IS_VIEW(self));

  set_empty(self, FALSE);
}

const char *
ember_view_get_empty_title(EmberView *self)
{
  g_return_val_if_fail(EMBER_IS_VIEW(self), NULL);

  const EmberViewPrivate *priv = ember_view_get_instance_private(self);

  if (priv->notice == NULL || !gtk_widget_get_visible(priv->notice))
    return NULL;
  return ember_notice_get_title(EMBER_NOTICE(priv->notice));
}

void
ember_view_popup(EmberView *self, GtkWidget *over, double x, double y, GtkWidget *popover)
{
  g_return_if_fail(EMBER_IS_VIEW(self));

  EmberViewPrivate *priv = ember_view_get_instance_private(self);

  g_clear_pointer(&priv->menu, gtk_widget_unparent);
  priv->menu = popover;
  gtk_widget_set_parent(popover, GTK_WIDGET(self));
  gtk_widget_translate_coordinates(over, GTK_WIDGET(self), x, y, &x, &y);
  gtk_widget_set_halign(popover, GTK_ALIGN_START);
  gtk_popover_set_has_arrow(GTK_POPOVER(popover), FALSE);
  gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup(GTK_POPOVER(popover));
}

void
ember_view_popup_function_menu(EmberView *self, GtkWidget *over, double x, double y,
                               guint32 function, const char *stack, GMenuModel *extra)
{
  g_return_if_fail(EMBER_IS_VIEW(self));

  EmberDocument *document = ember_view_get_document(self);
  const EmberProfile *profile = ember_document_get_profile(document);

  if (profile != NULL && function < profile->n_functions)
    ember_view_popup(self, over, x, y, ember_function_menu_new(document, function, stack, extra));
}
