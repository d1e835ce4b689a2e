/* The window's own actions, and which of them can be used. Those of its document are in
 * ember-page-actions.c. */
#include "ember-advice.h"
#include "ember-locations.h"
#include "ember-profiler.h"
#include "ember-record-dialog.h"
#include "ember-settings.h"
#include "ember-symbols-view.h"
#include "ember-window-private.h"

#include <glib/gi18n.h>

static void
open_files(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_window_choose_files(window, EMBER_USE_OPEN, GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void
open_folder(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_window_choose_files(window, EMBER_USE_OPEN, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
}

static void
add_files(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_window_choose_files(window, EMBER_USE_ADD, GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void
open_path(GSimpleAction *action, GVariant *path, gpointer window)
{
  ember_window_use_files(window, EMBER_USE_OPEN,
                         (const char *const[]){ g_variant_get_bytestring(path), NULL });
}

static void
open_demo(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autofree char *path = ember_find_demo();

  if (path != NULL)
    ember_window_use_files(window, EMBER_USE_OPEN, (const char *const[]){ path, NULL });
  else
    ember_show_toast(window, "%s", _("The demo profile is not installed."));
}

static void
record(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_record_dialog_present(window, FALSE, ember_window_use_recording);
}

static void
record_again(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_record_dialog_present(window, TRUE, ember_window_use_recording);
}

/* It only sets the form: the profile on show may be of another command than the last. */
static void
record_better(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const EmberRemedy remedy =
      ember_get_recording_remedy(ember_document_get_profile(EMBER_WINDOW(window)->document));

  g_settings_set_string(ember_settings_get(), "record-profiler", ember_profiler_perf.id);
  g_settings_set_enum(ember_settings_get(), "record-unwinding",
                      remedy == EMBER_REMEDY_DEEP_DWARF ? EMBER_UNWIND_DWARF_DEEP
                                                        : EMBER_UNWIND_DWARF);
  ember_record_dialog_present(window, FALSE, ember_window_use_recording);
}

static void
show_toast(GSimpleAction *action, GVariant *text, gpointer window)
{
  g_autofree char *markup = g_markup_escape_text(g_variant_get_string(text, NULL), -1);

  adw_toast_overlay_add_toast(EMBER_WINDOW(window)->toasts, adw_toast_new(markup));
}

/* Built when it is asked for, as GTK's own help overlay would be with every window. */
static void
show_shortcuts(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource(EMBER_RESOURCE("ember-shortcuts.ui"));
  GtkWindow *shortcuts = GTK_WINDOW(gtk_builder_get_object(builder, "help_overlay"));

  gtk_window_set_transient_for(shortcuts, window);
  gtk_window_present(shortcuts);
}

static void
show_symbols(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_symbols_view_present(window, EMBER_WINDOW(window)->document);
}

static void
add_baseline(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_window_choose_files(window, EMBER_USE_BASELINE, GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void
add_candidate(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_window_choose_files(window, EMBER_USE_CANDIDATE, GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void
save(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_window_save(window);
}

static void
save_as(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_window_save_as(window);
}

static void
carry_on(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_window_carry_on(window);
}

static const GActionEntry anytime_actions[] = {
  { "carry-on", carry_on },        { "open", open_files },
  { "open-folder", open_folder },  { "open-path", open_path, "ay" },
  { "open-demo", open_demo },      { "record", record },
  { "shortcuts", show_shortcuts }, { "record-again", record_again },
  { "toast", show_toast, "s" },
};

static const GActionEntry profile_actions[] = {
  { "save", save },
  { "save-as", save_as },
  { "symbols", show_symbols },
  { "record-better", record_better },
  { "add-baseline", add_baseline },
  { "add-candidate", add_candidate },
};

/* These read the files again. */
static const GActionEntry reading_actions[] = {
  { "add-files", add_files },
};

/* Switches that are nothing but a setting, which the document or a pane follows. */
static const char *const setting_actions[] = {
  "percent",      "percent-of-parent", "short-names",  "group-by",
  "show-sidebar", "show-details",      "show-threads",
};

static GSimpleAction *
get_action(EmberWindow *self, const char *name)
{
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name));
}

void
ember_window_update_actions(EmberWindow *self)
{
  EmberDocument *document = self->document;
  const gboolean ready = ember_document_get_state(document) == EMBER_DOCUMENT_READY;

  for (guint i = 0; i < G_N_ELEMENTS(profile_actions); i++)
    g_simple_action_set_enabled(get_action(self, profile_actions[i].name), ready);
  for (guint i = 0; i < G_N_ELEMENTS(reading_actions); i++)
    g_simple_action_set_enabled(get_action(self, reading_actions[i].name),
                                ready && ember_document_can_reload(document));
}

void
ember_window_install_actions(EmberWindow *self)
{
  GActionMap *map = G_ACTION_MAP(self);

  g_action_map_add_action_entries(map, anytime_actions, G_N_ELEMENTS(anytime_actions), self);
  g_action_map_add_action_entries(map, profile_actions, G_N_ELEMENTS(profile_actions), self);
  g_action_map_add_action_entries(map, reading_actions, G_N_ELEMENTS(reading_actions), self);
  for (guint i = 0; i < G_N_ELEMENTS(setting_actions); i++) {
    g_autoptr(GAction) action = g_settings_create_action(ember_settings_get(), setting_actions[i]);

    g_action_map_add_action(map, action);
  }
}

/* The header bar and the accelerators lie outside the page, so the window offers its actions too.
 */
void
ember_window_offer_page_actions(EmberWindow *self)
{
  GActionGroup *page = ember_workspace_get_actions(self->workspace);
  g_auto(GStrv) names = g_action_group_list_actions(page);

  for (GStrv name = names; *name != NULL; name++)
    g_action_map_add_action(G_ACTION_MAP(self),
                            g_action_map_lookup_action(G_ACTION_MAP(page), *name));
}

/* Some follow objects that outlive the window, and would report to it once it is gone. */
void
ember_window_remove_actions(EmberWindow *self)
{
  g_auto(GStrv) names = g_action_group_list_actions(G_ACTION_GROUP(self));

  for (GStrv name = names; *name != NULL; name++)
    g_action_map_remove_action(G_ACTION_MAP(self), *name);
}

/* Unlike the application's accelerators, these give way to an entry or a view that has the focus
 * and a use for the key. */
void
ember_window_class_install_keys(GtkWidgetClass *klass)
{
  gtk_widget_class_add_binding_action(klass, GDK_KEY_z, GDK_CONTROL_MASK, "win.undo", NULL);
  gtk_widget_class_add_binding_action(klass, GDK_KEY_z, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                      "win.redo", NULL);
  gtk_widget_class_add_binding_action(klass, GDK_KEY_c, GDK_CONTROL_MASK, "win.copy", NULL);
  gtk_widget_class_add_binding_action(klass, GDK_KEY_Escape, 0, "win.cancel", NULL);
}
