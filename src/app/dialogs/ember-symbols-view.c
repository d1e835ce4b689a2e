#include "ember-symbols-view.h"

#include "ember-chooser.h"
#include "ember-settings.h"
#include "ember-source-paths.h"
#include "ember-unnamed-code.h"

#include <glib/gi18n.h>

#define MAX_ROWS 100U
/* Nearly every recording has some cost in a stripped system library. */
#define NOTEWORTHY_SHARE 0.1

struct _EmberSymbolsView {
  EmberView parent_instance;

  GtkSwitch *debuginfod_switch;
  GtkWidget *progress_row;
  GtkProgressBar *progress_bar;
  AdwPreferencesGroup *group;
  GtkListBox *objects;
};

G_DEFINE_FINAL_TYPE(EmberSymbolsView, ember_symbols_view, EMBER_TYPE_VIEW)

char *
ember_describe_missing_symbols(const EmberSnapshot *snapshot)
{
  g_autoptr(GArray) objects = ember_snapshot_list_unnamed_code(snapshot);
  char share[EMBER_COST_TEXT_SIZE];
  gint64 cost = 0;

  for (guint i = 0; i < objects->len; i++) {
    if (__builtin_add_overflow(cost, g_array_index(objects, EmberUnnamedCode, i).self, &cost))
      return NULL;
  }
  if (snapshot->total <= 0 || (double) cost < NOTEWORTHY_SHARE * (double) snapshot->total)
    return NULL;
  return g_strdup_printf(
      /* Translators: a percentage, and the name of a program or library. */
      _("%s of the cost is in code without symbols, above all in %s."),
      ember_percent_text(share, cost, snapshot->total, EMBER_COST_SHORT),
      ember_skip_folders(g_array_index(objects, EmberUnnamedCode, 0).path));
}

char *
ember_describe_download(const char *object)
{
  g_autofree char *name = g_filename_display_name(ember_skip_folders(object));

  return g_strdup_printf(_("Downloading the symbols of %s"), name);
}

static void
on_chosen(GtkWidget *owner, const char *path, const GError *error)
{
  if (path != NULL)
    ember_add_symbol_path(path);
  else
    ember_show_toast(owner, "%s", error->message);
}

void
ember_choose_symbols(GtkWidget *owner, GtkFileChooserAction action)
{
  g_return_if_fail(GTK_IS_WIDGET(owner));

  ember_choose_to_read(owner, action,
                       action == GTK_FILE_CHOOSER_ACTION_OPEN ? _("Locate Binary or Debug File")
                                                              : _("Add Folder of Symbols"),
                       _("_Add"), on_chosen);
}

static void
choose_file(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_choose_symbols(widget, GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void
choose_folder(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_choose_symbols(widget, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
}

static GtkWidget *
create_row(const EmberUnnamedCode *object, const EmberSnapshot *snapshot)
{
  const char *name = ember_skip_folders(object->path);
  g_autofree char *subtitle =
      g_strdup_printf("%s · %s", ember_object_state_describe(object->state), object->path);
  g_autofree char *locate = g_strdup_printf(_("Locate the symbols of %s"), name);
  g_autofree char *tooltip =
      *object->build_id != '\0' ? g_strdup_printf(_("Build id %s"), object->build_id) : NULL;
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title-lines", 1,
                                   "subtitle-lines", 1, "tooltip-text", tooltip, NULL);
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", _("Locate…"), "valign",
                                   GTK_ALIGN_CENTER, "action-name", "symbols.add-file", NULL);
  char share[EMBER_COST_TEXT_SIZE];
  GtkWidget *cost =
      gtk_label_new(ember_percent_text(share, object->self, snapshot->total, EMBER_COST_SHORT));

  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(row), name);
  adw_action_row_set_subtitle(row, subtitle);
  gtk_widget_add_css_class(cost, "numeric");
  gtk_widget_set_margin_end(cost, 6);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, locate, -1);
  adw_action_row_add_suffix(row, cost);
  adw_action_row_add_suffix(row, button);
  return GTK_WIDGET(row);
}

static void
list_objects(EmberSymbolsView *self, const EmberSnapshot *snapshot)
{
  g_autoptr(GArray) objects = ember_snapshot_list_unnamed_code(snapshot);
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index(self->objects, 0)) != NULL)
    gtk_list_box_remove(self->objects, GTK_WIDGET(row));
  for (guint i = 0; i < MIN(objects->len, MAX_ROWS); i++)
    gtk_list_box_append(self->objects,
                        create_row(&g_array_index(objects, EmberUnnamedCode, i), snapshot));
  gtk_widget_set_visible(GTK_WIDGET(self->objects), objects->len > 0);
  adw_preferences_group_set_description(
      self->group, objects->len > 0 ? _("By the self cost of their unnamed functions. Only a file "
                                        "of the build that ran is used.")
                                    : _("No symbols are missing."));
}

static void
show_progress(EmberSymbolsView *self)
{
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(self));

  if (document == NULL || self->progress_row == NULL)
    return;

  const char *object = ember_document_get_download(document);
  const double progress = ember_document_get_progress(document);
  g_autofree char *download = object != NULL ? ember_describe_download(object) : NULL;

  gtk_widget_set_visible(self->progress_row, ember_document_is_loading(document));
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->progress_row),
                                download != NULL ? download : _("Reading the profile again"));
  if (progress < 0)
    gtk_progress_bar_pulse(self->progress_bar);
  else
    gtk_progress_bar_set_fraction(self->progress_bar, progress);
}

static void
cancel(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_document_cancel(ember_view_get_document(EMBER_VIEW(widget)));
  show_progress(EMBER_SYMBOLS_VIEW(widget));
}

static void
ember_symbols_view_refresh(EmberView *view, EmberChanges changes)
{
  EmberSymbolsView *self = EMBER_SYMBOLS_VIEW(view);

  if (changes & EMBER_CHANGED_SNAPSHOT)
    list_objects(self, ember_document_get_snapshot(ember_view_get_document(view)));
  show_progress(self);
}

static void
ember_symbols_view_class_init(EmberSymbolsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  EMBER_VIEW_CLASS(klass)->refresh = ember_symbols_view_refresh;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-symbols-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberSymbolsView, debuginfod_switch);
  gtk_widget_class_bind_template_child(widget_class, EmberSymbolsView, progress_row);
  gtk_widget_class_bind_template_child(widget_class, EmberSymbolsView, progress_bar);
  gtk_widget_class_bind_template_child(widget_class, EmberSymbolsView, group);
  gtk_widget_class_bind_template_child(widget_class, EmberSymbolsView, objects);
  gtk_widget_class_install_action(widget_class, "symbols.add-file", NULL, choose_file);
  gtk_widget_class_install_action(widget_class, "symbols.add-folder", NULL, choose_folder);
  gtk_widget_class_install_action(widget_class, "symbols.cancel", NULL, cancel);
}

static void
ember_symbols_view_init(EmberSymbolsView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  g_settings_bind(ember_settings_get(), EMBER_KEY_USE_DEBUGINFOD, self->debuginfod_switch, "active",
                  G_SETTINGS_BIND_DEFAULT);
}

GtkWindow *
ember_symbols_view_present(GtkWindow *parent, EmberDocument *document)
{
  g_return_val_if_fail(GTK_IS_WINDOW(parent) && EMBER_IS_DOCUMENT(document), NULL);

  GtkWidget *view =
      g_object_new(EMBER_TYPE_SYMBOLS_VIEW, "document", document, "vexpand", TRUE, NULL);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  GtkWindow *window = g_object_new(ADW_TYPE_WINDOW, "title", _("Symbols"), "default-width", 640,
                                   "default-height", 520, "transient-for", parent, "modal", TRUE,
                                   "destroy-with-parent", TRUE, "content", box, NULL);
  GtkEventController *keys = gtk_shortcut_controller_new();

  gtk_box_append(GTK_BOX(box), adw_header_bar_new());
  gtk_box_append(GTK_BOX(box), view);
  gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                       gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                        gtk_named_action_new("window.close")));
  gtk_widget_add_controller(GTK_WIDGET(window), keys);
  g_signal_connect_object(document, "notify::progress", G_CALLBACK(show_progress), view,
                          G_CONNECT_SWAPPED);
  gtk_window_present(window);
  return window;
}
