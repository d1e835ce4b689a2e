#include "ember-code-view.h"

#include "ember-chooser.h"
#include "ember-code-link.h"
#include "ember-document-runs.h"
#include "ember-editor.h"
#include "ember-find-bar.h"
#include "ember-settings.h"
#include "ember-source-paths.h"
#include "ember-tooltip-text.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

#define MAX_MENU_CALLS 12U

typedef struct {
  GtkLabel *name;
  AdwBin *title;
  GtkWidget *estimated;
  GtkWidget *candidate;
  GtkSpinner *spinner;
  GtkLabel *hot_label;
  GMenu *menu;
  GtkWidget *banner;
  GtkLabel *notice;
  GtkWidget *locate_button;
  AdwBin *heading;
  EmberListingView *listing_view;
  EmberFindBar *find_bar;
  GtkEventController *letter_keys;

  GSettings *options;
  EmberObjdump *objdump; /* a new one for each profile */
  char *missing;
  EmberPosition wanted; /* where to go when the next listing comes; its file is NULL for nowhere */
  guint hot;            /* the last hot spot that the cursor was on */
  EmberCodeLink link;
} EmberCodeViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(EmberCodeView, ember_code_view, EMBER_TYPE_VIEW)

static EmberCodeViewPrivate *
get_private(gpointer self)
{
  return ember_code_view_get_instance_private(self);
}

static const EmberListing *
get_listing(gpointer self)
{
  return ember_listing_view_get_listing(get_private(self)->listing_view);
}

static const EmberListingRow *
get_cursor_row(gpointer self)
{
  const guint32 row = ember_listing_view_get_row(get_private(self)->listing_view);

  return row != EMBER_NONE ? ember_listing_get_row(get_listing(self), row) : NULL;
}

/* Whether the cursor is on a hot spot, which it then remembers. */
static gboolean
is_on_hot_row(EmberCodeView *self)
{
  EmberCodeViewPrivate *priv = get_private(self);
  const EmberListing *listing = get_listing(self);

  for (guint i = 0; get_cursor_row(self) != NULL && i < listing->hot->len; i++) {
    if (ember_listing_find(listing, &g_array_index(listing->hot, EmberPosition, i)) ==
        ember_listing_view_get_row(priv->listing_view)) {
      priv->hot = i;
      return TRUE;
    }
  }
  return FALSE;
}

static void
on_row_changed(EmberCodeView *self)
{
  EmberCodeViewPrivate *priv = get_private(self);
  const EmberListing *listing = get_listing(self);
  const EmberListingRow *row = get_cursor_row(self);
  const guint n_hot = listing != NULL ? listing->hot->len : 0;
  g_autofree char *text =
      /* Translators: the rank of a line or instruction among the most expensive ones. */
      is_on_hot_row(self) ? g_strdup_printf(_("Hot spot %u of %u"), priv->hot + 1, n_hot)
                          : g_strdup_printf(ngettext("%u hot spot", "%u hot spots", n_hot), n_hot);

  gtk_label_set_label(priv->hot_label, n_hot > 0 ? text : "");
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "code.next-hot", n_hot > 0);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "code.previous-hot", n_hot > 0);
  gtk_widget_action_set_enabled(
      GTK_WIDGET(self), "code.open-in-editor",
      listing != NULL && row != NULL &&
          (listing->source != NULL || (listing->disassembly != NULL && row->position.line != 0)));
  ember_code_link_lead(&priv->link, self);
}

static void
on_pointed(EmberCodeView *self)
{
  ember_code_link_notice(&get_private(self)->link, self);
}

EmberCodeRequest *
ember_code_view_create_request(EmberCodeView *self)
{
  g_return_val_if_fail(EMBER_IS_CODE_VIEW(self), NULL);

  return ember_code_request_new(ember_view_get_document(EMBER_VIEW(self)),
                                get_private(self)->objdump, get_private(self)->options);
}

static void
load(EmberCodeView *self)
{
  const EmberCodeViewPrivate *priv = get_private(self);
  const EmberListing *listing = get_listing(self);
  EmberCodeRequest *request = ember_code_view_create_request(self);

  if (priv->wanted.file != NULL)
    request->file = priv->wanted.file;
  else if (listing != NULL && listing->annotation->function == request->function)
    request->file = listing->file;
  EMBER_CODE_VIEW_GET_CLASS(self)->load(self, request);
}

static guint32
find_hottest_row(const EmberListing *listing)
{
  const EmberAnnotation *annotation = listing->annotation;
  const EmberFunctionInfo *function =
      &annotation->snapshot->profile->functions[annotation->function];
  guint32 best = ember_listing_find(listing, &(EmberPosition){ function->file, function->line });
  gint64 best_cost = 0;

  for (guint32 id = 0; id < listing->rows->len; id++) {
    const EmberListingRow *row = ember_listing_get_row(listing, id);

    if (row->entry != NULL && row->remark_start > 0 && row->entry->inclusive > best_cost) {
      best = id;
      best_cost = row->entry->inclusive;
    }
  }
  return best != EMBER_NONE ? best : 0;
}

void
ember_code_view_go_to(EmberCodeView *self, EmberPosition position)
{
  g_return_if_fail(EMBER_IS_CODE_VIEW(self));

  EmberCodeViewPrivate *priv = get_private(self);
  const EmberListing *listing = get_listing(self);

  if (listing->disassembly == NULL && position.file != listing->file) {
    priv->wanted = position;
    load(self);
  } else {
    ember_listing_view_go_to_row(priv->listing_view, ember_listing_find(listing, &position));
  }
}

static void
step_through_hot_rows(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberCodeView *self = EMBER_CODE_VIEW(widget);
  EmberCodeViewPrivate *priv = get_private(self);
  const GArray *hot = get_listing(self)->hot;
  const guint step = g_str_equal(action, "code.next-hot") ? 1 : hot->len - 1;

  priv->hot = (priv->hot + (is_on_hot_row(self) ? step : 0)) % hot->len;
  ember_code_view_go_to(self, g_array_index(hot, EmberPosition, priv->hot));
}

/* The row for the cursor in @listing, before it replaces the one on show; EMBER_NONE to leave the
 * cursor and the scrolling as they are. */
static guint32
choose_row(EmberCodeView *self, const EmberListing *listing)
{
  EmberCodeViewPrivate *priv = get_private(self);
  const EmberListing *old = get_listing(self);
  const EmberListingRow *cursor = get_cursor_row(self);
  guint32 row = EMBER_NONE;

  if (priv->wanted.file != NULL) {
    row = priv->wanted.line != 0 ? ember_listing_find(listing, &priv->wanted) : EMBER_NONE;
  } else if (cursor != NULL && old->annotation->function == listing->annotation->function) {
    if (listing->source != NULL && g_string_equal(old->text, listing->text))
      return EMBER_NONE;
    row = ember_listing_find(listing, &cursor->position);
  } else {
    priv->hot = 0;
  }
  return row != EMBER_NONE ? row : find_hottest_row(listing);
}

static void
show_notice(EmberCodeView *self, const char *notice, const char *missing)
{
  EmberCodeViewPrivate *priv = get_private(self);

  g_free(priv->missing);
  priv->missing = g_strdup(missing);
  gtk_label_set_label(priv->notice, notice != NULL ? notice : "");
  ember_set_tooltip(priv->notice, notice);
  gtk_widget_set_visible(priv->banner, notice != NULL);
  gtk_widget_set_visible(priv->locate_button, missing != NULL);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "code.locate", missing != NULL);
}

static void
show_name(EmberCodeView *self, guint32 function)
{
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(self));
  GtkLabel *name = get_private(self)->name;

  gtk_label_set_label(name, ember_document_get_function_name(document, function));
  ember_set_tooltip(name, ember_document_get_profile(document)->functions[function].name);
}

static void
clear(EmberCodeView *self)
{
  EmberCodeViewPrivate *priv = get_private(self);

  ember_view_cancel(EMBER_VIEW(self));
  ember_listing_view_set_listing(priv->listing_view, NULL,
                                 ember_view_get_document(EMBER_VIEW(self)));
  show_notice(self, NULL, NULL);
  gtk_spinner_stop(priv->spinner);
  priv->wanted.file = NULL;
  on_row_changed(self);
}

void
ember_code_view_show(EmberCodeView *self, EmberCodeResult *result, gboolean more_follows)
{
  g_return_if_fail(EMBER_IS_CODE_VIEW(self));

  EmberCodeViewPrivate *priv = get_private(self);
  EmberListing *listing = g_steal_pointer(&result->listing);

  if (listing == NULL) {
    clear(self);
    EMBER_CODE_VIEW_GET_CLASS(self)->explain_nothing(self);
  } else {
    EmberDocument *document = ember_view_get_document(EMBER_VIEW(self));
    const guint32 row = choose_row(self, listing);

    priv->wanted.file = NULL;
    ember_view_show_content(EMBER_VIEW(self));
    priv->link.is_busy = TRUE;
    ember_listing_view_set_listing(priv->listing_view, listing, document);
    ember_listing_view_go_to_row(priv->listing_view, row);
    show_name(self, listing->annotation->function);
    show_notice(self, result->notice, result->missing);
    gtk_spinner_set_spinning(priv->spinner, more_follows);
    gtk_widget_set_visible(priv->estimated, listing->annotation->estimated);
    gtk_widget_set_visible(priv->candidate, listing->base == NULL &&
                                                ember_document_get_comparison(document) != NULL);
    on_row_changed(self);
    priv->link.is_busy = FALSE;
    if (!more_follows)
      ember_code_link_catch_up(&priv->link, self);
  }
  ember_code_result_free(result);
}

static void
ember_code_view_refresh(EmberView *view, EmberChanges changes)
{
  EmberCodeView *self = EMBER_CODE_VIEW(view);
  EmberCodeViewPrivate *priv = get_private(self);
  EmberDocument *document = ember_view_get_document(view);
  const guint32 function = ember_selection_get_function(ember_document_get_selection(document));

  if (priv->objdump == NULL) {
    priv->link.is_behind = TRUE;
    g_signal_connect_object(ember_document_get_selection(document), "pointed",
                            G_CALLBACK(on_pointed), self, G_CONNECT_SWAPPED);
  }
  if (changes & EMBER_CHANGED_PROFILE) {
    clear(self);
    g_clear_pointer(&priv->objdump, ember_objdump_unref);
    priv->objdump = ember_objdump_new();
  }
  if (changes & EMBER_CHANGED_DISPLAY && get_listing(self) != NULL) {
    ember_listing_view_redraw(priv->listing_view, document);
    show_name(self, get_listing(self)->annotation->function);
  }
  if (!(changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_SELECTION)))
    return;

  priv->wanted.file = NULL;
  if (function == EMBER_NONE) {
    clear(self);
    ember_view_show_empty(view, "edit-find-symbolic", _("No Function Selected"),
                          _("Select a function to see where in it the cost is."), NULL);
  } else if (ember_document_get_snapshot(document)->costs[function].inclusive == 0 &&
             ember_document_get_snapshot(document)->costs[function].calls == 0) {
    clear(self);
    ember_view_show_empty(
        view, "edit-find-symbolic", _("No Cost Here"),
        _("The selected function has no cost in this event, with these parts and filters."), NULL);
  } else {
    load(self);
  }
}

static void
on_follow(EmberCodeView *self, guint function)
{
  ember_selection_set_function(
      ember_document_get_selection(ember_view_get_document(EMBER_VIEW(self))), function);
}

static GtkWidget *
create_row_menu(EmberCodeView *self)
{
  g_autoptr(GMenu) whole = g_menu_new();
  GMenu *menu = ember_menu_append_section(whole, NULL);
  const EmberListingRow *row = get_cursor_row(self);
  const guint n_calls = row != NULL && row->entry != NULL ? row->entry->n_calls : 0;

  for (guint i = 0; i < MIN(n_calls, MAX_MENU_CALLS); i++) {
    const guint32 callee = row->entry->calls[i].callee;
    g_autofree char *name = ember_menu_label(
        ember_document_get_function_name(ember_view_get_document(EMBER_VIEW(self)), callee));
    g_autofree char *label = g_strdup_printf(_("Go to %s"), name);

    ember_menu_append(menu, label, "code.follow", g_variant_new_uint32(callee));
  }
  menu = ember_menu_append_section(whole, NULL);
  g_menu_append(menu, _("_Copy"), "code.copy");
  g_menu_append(menu, _("Copy _Without Costs"), "code.copy-plain");
  g_menu_append(menu, _("Open in _Editor"), "code.open-in-editor");
  return gtk_popover_menu_new_from_model(G_MENU_MODEL(whole));
}

static void
on_menu(EmberCodeView *self, guint function, double x, double y, GtkWidget *listing_view)
{
  if (function != EMBER_NONE)
    ember_view_popup_function_menu(EMBER_VIEW(self), listing_view, x, y, function, NULL, NULL);
  else
    ember_view_popup(EMBER_VIEW(self), listing_view, x, y, create_row_menu(self));
}

static void
copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_listing_view_copy(get_private(widget)->listing_view, g_str_equal(action, "code.copy"));
}

gboolean
ember_code_view_start_search(EmberCodeView *self)
{
  g_return_val_if_fail(EMBER_IS_CODE_VIEW(self), FALSE);

  const EmberCodeViewPrivate *priv = get_private(self);

  if (get_listing(self) == NULL || gtk_widget_get_focus_child(GTK_WIDGET(priv->find_bar)) != NULL)
    return FALSE;
  ember_find_bar_open(priv->find_bar);
  return TRUE;
}

static void
find(GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (g_str_equal(action, "code.find"))
    ember_code_view_start_search(EMBER_CODE_VIEW(widget));
  else
    ember_find_bar_step(get_private(widget)->find_bar, g_str_equal(action, "code.find-next"));
}

/* In the find bar, N, P and E are letters to type. */
static void
on_find_focus_changed(EmberCodeView *self, GParamSpec *spec, GtkEventControllerFocus *focus)
{
  if (get_private(self)->letter_keys != NULL)
    gtk_event_controller_set_propagation_phase(
        get_private(self)->letter_keys,
        gtk_event_controller_focus_contains_focus(focus) ? GTK_PHASE_NONE : GTK_PHASE_CAPTURE);
}

static void
follow(GtkWidget *widget, const char *action, GVariant *parameter)
{
  on_follow(EMBER_CODE_VIEW(widget), g_variant_get_uint32(parameter));
}

static void
open_in_editor(GtkWidget *widget, const char *action, GVariant *parameter)
{
  const EmberListing *listing = get_listing(widget);
  const EmberPosition *position = &get_cursor_row(widget)->position;
  g_auto(EmberSymbolOptions) search = ember_code_get_search_options();
  g_autoptr(EmberFileFinder) finder =
      ember_code_finder_new(listing->annotation->snapshot->query, &search);
  g_autofree char *path = ember_file_finder_find(finder, position->file);

  if (path != NULL)
    ember_open_in_editor(widget, path, MAX(position->line, 1));
  else
    ember_show_toast(widget, _("The source file %s was not found."), position->file);
}

void
ember_code_view_locate(EmberCodeView *self, const char *path)
{
  g_return_if_fail(EMBER_IS_CODE_VIEW(self));

  const char *missing = get_private(self)->missing;
  g_autofree char *map = missing != NULL ? ember_path_map_learn(missing, path) : NULL;
  g_autoptr(EmberElf) binary =
      map != NULL && !g_str_equal(missing, path) ? ember_elf_open(path) : NULL;

  if (map != NULL)
    ember_add_path_map(map);
  /* A copy is often newer than the profile, and is then used only because the user has named it. */
  if (binary != NULL)
    ember_add_symbol_path(path);
}

static void
on_located(GtkWidget *widget, const char *path, const GError *error)
{
  if (path != NULL)
    ember_code_view_locate(EMBER_CODE_VIEW(widget), path);
  else
    ember_show_toast(widget, "%s", error->message);
}

static void
locate(GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *name = g_path_get_basename(get_private(widget)->missing);
  /* Translators: the title of a dialog in which to choose the file with this name. */
  g_autofree char *title = g_strdup_printf(_("Locate %s"), name);

  ember_choose_to_read(widget, GTK_FILE_CHOOSER_ACTION_OPEN, title, _("_Select"), on_located);
}

static void
reload(EmberCodeView *self)
{
  ember_view_invalidate(EMBER_VIEW(self), EMBER_CHANGED_SNAPSHOT);
}

static void
ember_code_view_map(GtkWidget *widget)
{
  GTK_WIDGET_CLASS(ember_code_view_parent_class)->map(widget);
  if (get_listing(widget) != NULL)
    ember_code_link_catch_up(&get_private(widget)->link, EMBER_CODE_VIEW(widget));
}

static gboolean
ember_code_view_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(get_private(widget)->listing_view));
}

static void
ember_code_view_dispose(GObject *object)
{
  get_private(object)->letter_keys = NULL;
  g_clear_object(&get_private(object)->options);
  g_clear_pointer(&get_private(object)->missing, g_free);
  g_clear_pointer(&get_private(object)->objdump, ember_objdump_unref);
  /* GTK 4.8 cannot dispose of the template of a parent class; EmberView lets the content go. */
  G_OBJECT_CLASS(ember_code_view_parent_class)->dispose(object);
}

static void
ember_code_view_class_init(EmberCodeViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_code_view_dispose;
  widget_class->map = ember_code_view_map;
  widget_class->grab_focus = ember_code_view_grab_focus;
  EMBER_VIEW_CLASS(klass)->refresh = ember_code_view_refresh;
  EMBER_VIEW_CLASS(klass)->needs_positions = TRUE;

  g_type_ensure(EMBER_TYPE_FIND_BAR);
  g_type_ensure(EMBER_TYPE_LISTING_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-code-view.ui"));
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, name);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, title);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, estimated);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, candidate);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, spinner);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, hot_label);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, menu);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, banner);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, notice);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, locate_button);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, heading);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, listing_view);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, find_bar);
  gtk_widget_class_bind_template_child_private(widget_class, EmberCodeView, letter_keys);
  gtk_widget_class_bind_template_callback(widget_class, on_find_focus_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_follow);
  gtk_widget_class_bind_template_callback(widget_class, on_menu);
  gtk_widget_class_bind_template_callback(widget_class, on_row_changed);

  gtk_widget_class_install_action(widget_class, "code.next-hot", NULL, step_through_hot_rows);
  gtk_widget_class_install_action(widget_class, "code.previous-hot", NULL, step_through_hot_rows);
  gtk_widget_class_install_action(widget_class, "code.follow", "u", follow);
  gtk_widget_class_install_action(widget_class, "code.open-in-editor", NULL, open_in_editor);
  gtk_widget_class_install_action(widget_class, "code.copy", NULL, copy);
  gtk_widget_class_install_action(widget_class, "code.copy-plain", NULL, copy);
  gtk_widget_class_install_action(widget_class, "code.find", NULL, find);
  gtk_widget_class_install_action(widget_class, "code.find-next", NULL, find);
  gtk_widget_class_install_action(widget_class, "code.find-previous", NULL, find);
  gtk_widget_class_install_action(widget_class, "code.locate", NULL, locate);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_F3, 0, "code.find-next", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_F3, GDK_SHIFT_MASK,
                                      "code.find-previous", NULL);
}

static void
ember_code_view_init(EmberCodeView *self)
{
  static const char *const keys[] = { "show-jumps", "intel-syntax", "show-instruction-bytes",
                                      NULL };
  EmberCodeViewPrivate *priv = get_private(self);
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();

  gtk_widget_init_template(GTK_WIDGET(self));
  adw_bin_set_child(priv->heading, ember_listing_view_get_heading(priv->listing_view));
  ember_find_bar_set_view(priv->find_bar, priv->listing_view);

  priv->options = ember_settings_new_for_view(keys);
  ember_view_keep_options(EMBER_VIEW(self), priv->options);
  for (guint i = 0; keys[i] != NULL; i++)
    ember_settings_add_action(priv->options, keys[i], G_ACTION_MAP(actions));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "code", G_ACTION_GROUP(actions));
  g_settings_bind(priv->options, "show-jumps", priv->listing_view, "show-jumps",
                  G_SETTINGS_BIND_GET);
  g_signal_connect_object(priv->options, "changed::intel-syntax", G_CALLBACK(reload), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(priv->options, "changed::show-instruction-bytes", G_CALLBACK(reload),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(ember_settings_get(), "changed::" EMBER_KEY_SOURCE_FOLDERS,
                          G_CALLBACK(reload), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(ember_settings_get(), "changed::" EMBER_KEY_PATH_MAPS, G_CALLBACK(reload),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(ember_settings_get(), "changed::" EMBER_KEY_SYMBOL_PATHS,
                          G_CALLBACK(reload), self, G_CONNECT_SWAPPED);
  show_notice(self, NULL, NULL);
  on_row_changed(self);
}

void
ember_code_view_set_up(EmberCodeView *self, const char *label, GtkWidget *title,
                       GMenuModel *options)
{
  g_return_if_fail(EMBER_IS_CODE_VIEW(self));

  EmberCodeViewPrivate *priv = get_private(self);

  gtk_accessible_update_property(GTK_ACCESSIBLE(priv->listing_view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 label, -1);
  adw_bin_set_child(priv->title, title);
  if (options != NULL)
    g_menu_prepend_section(priv->menu, NULL, options);
}

EmberListingView *
ember_code_view_get_listing_view(EmberCodeView *self)
{
  g_return_val_if_fail(EMBER_IS_CODE_VIEW(self), NULL);

  return get_private(self)->listing_view;
}
