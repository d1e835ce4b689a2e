/* The "win." actions, and which of them can be used. */
#include "ember-advice.h"
#include "ember-enum.h"
#include "ember-export-dialog.h"
#include "ember-locations.h"
#include "ember-profiler.h"
#include "ember-record-dialog.h"
#include "ember-settings.h"
#include "ember-summary-view.h"
#include "ember-symbols-view.h"
#include "ember-window-private.h"

#include <glib/gi18n.h>

static void
go_back(EmberDocument *document)
{
  ember_selection_go_back(ember_document_get_selection(document));
}

static gboolean
can_go_back(EmberDocument *document)
{
  return ember_selection_can_go_back(ember_document_get_selection(document));
}

static void
go_forward(EmberDocument *document)
{
  ember_selection_go_forward(ember_document_get_selection(document));
}

static gboolean
can_go_forward(EmberDocument *document)
{
  return ember_selection_can_go_forward(ember_document_get_selection(document));
}

static void
pin_baseline(EmberDocument *document)
{
  const EmberQuery *query = ember_document_get_query(document);

  ember_document_pin_baseline(document, NULL, query->time_from, query->time_to);
}

static gboolean
can_pin_baseline(EmberDocument *document)
{
  const EmberProfile *profile = ember_document_get_profile(document);

  return ember_document_count_runs(document) == 1 &&
         (profile->n_parts > 1 || (profile->features & EMBER_HAS_TIMES));
}

/* Actions that are a call of the document and nothing else. */
static const struct {
  const char *name;
  void (*call)(EmberDocument *document);
  gboolean (*is_possible)(EmberDocument *document);
} document_actions[] = {
  { "back", go_back, can_go_back },
  { "forward", go_forward, can_go_forward },
  { "undo", ember_document_undo, ember_document_can_undo },
  { "redo", ember_document_redo, ember_document_can_redo },
  { "clear-filters", ember_document_clear_filters, ember_document_is_filtered },
  { "reload", ember_document_reload, ember_document_can_reload },
  { "cancel", ember_document_cancel, ember_document_is_loading },
  { "pin-baseline", pin_baseline, can_pin_baseline },
  { "swap-sides", ember_document_swap_sides, ember_document_is_comparing },
  { "stop-comparing", ember_document_stop_comparing, ember_document_is_comparing },
};

static void
call_document(GSimpleAction *action, GVariant *parameter, EmberWindow *self)
{
  for (guint i = 0; i < G_N_ELEMENTS(document_actions); i++)
    if (g_str_equal(document_actions[i].name, g_action_get_name(G_ACTION(action))))
      document_actions[i].call(self->document);
}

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

static GtkWindow *
make_summary(EmberWindow *self)
{
  g_autoptr(GtkBuilder) builder = NULL;
  GtkWindow *summary;

  g_type_ensure(EMBER_TYPE_SUMMARY_VIEW);
  builder = gtk_builder_new_from_resource(EMBER_RESOURCE("ember-summary-window.ui"));
  summary = GTK_WINDOW(gtk_builder_get_object(builder, "window"));
  ember_view_set_document(EMBER_VIEW(gtk_builder_get_object(builder, "view")), self->document);
  gtk_window_set_transient_for(summary, GTK_WINDOW(self));
  return summary;
}

static void
show_summary(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  EmberWindow *self = window;

  if (self->summary == NULL)
    self->summary = make_summary(self);
  gtk_window_present(self->summary);
}

static void
show_symbols(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_symbols_view_present(window, EMBER_WINDOW(window)->document);
}

static void
focus_next_pane(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_workspace_focus_next_pane(EMBER_WINDOW(window)->workspace);
}

static void
find(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_workspace_focus_search(EMBER_WINDOW(window)->workspace);
}

static void
open_filters(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_workspace_open_filters(EMBER_WINDOW(window)->workspace);
}

static void
show_view(GSimpleAction *action, GVariant *index, gpointer window)
{
  ember_workspace_show_view(EMBER_WINDOW(window)->workspace, g_variant_get_int32(index));
}

static void
show_page(GSimpleAction *action, GVariant *name, gpointer window)
{
  ember_workspace_show_page(EMBER_WINDOW(window)->workspace, g_variant_get_string(name, NULL));
}

static void
export_view(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  EmberView *view = ember_workspace_get_view(EMBER_WINDOW(window)->workspace);
  const EmberViewClass *klass = EMBER_VIEW_GET_CLASS(view);
  g_autoptr(EmberPicture) picture = NULL;

  if (klass->get_picture != NULL && ember_view_get_empty_title(view) == NULL)
    picture = klass->get_picture(view);
  ember_export_dialog_present(window, EMBER_WINDOW(window)->document, picture);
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
copy_name(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  EmberDocument *document = EMBER_WINDOW(window)->document;
  const guint32 function = ember_selection_get_function(ember_document_get_selection(document));

  if (function != EMBER_NONE)
    gdk_clipboard_set_text(gtk_widget_get_clipboard(window),
                           ember_document_get_profile(document)->functions[function].name);
}

static void
set_event(GSimpleAction *action, GVariant *name, gpointer window)
{
  ember_document_set_event(EMBER_WINDOW(window)->document, g_variant_get_string(name, NULL));
}

static const char *
get_string_or_null(GVariant *value)
{
  const char *text = g_variant_get_string(value, NULL);

  return *text != '\0' ? text : NULL;
}

static void
set_second_event(GSimpleAction *action, GVariant *name, gpointer window)
{
  ember_document_set_second_event(EMBER_WINDOW(window)->document, get_string_or_null(name));
}

static void
set_reading(GSimpleAction *action, GVariant *value, gpointer window)
{
  EmberDocument *document = EMBER_WINDOW(window)->document;
  g_autoptr(EmberAnalysis) analysis = ember_document_edit(document);
  const char *name = g_action_get_name(G_ACTION(action));
  int choice;

  if (g_str_equal(name, "fold-inlined"))
    analysis->symbols.fold_inlined = !analysis->symbols.fold_inlined;
  else if (g_str_equal(name, "split-by"))
    ember_analysis_set_text(&analysis->split_by, get_string_or_null(value));
  else if (g_str_equal(name, "tags") &&
           ember_enum_from_nick(EMBER_TYPE_TAGS, g_variant_get_string(value, NULL), &choice))
    analysis->tags = choice;
  else if (ember_enum_from_nick(EMBER_TYPE_GRANULARITY, g_variant_get_string(value, NULL), &choice))
    analysis->granularity = choice;
  ember_document_apply(document, analysis);
}

static const GActionEntry anytime_actions[] = {
  { "open", open_files },
  { "open-folder", open_folder },
  { "open-path", open_path, "ay" },
  { "open-demo", open_demo },
  { "record", record },
  { "shortcuts", show_shortcuts },
  { "record-again", record_again },
  { "toast", show_toast, "s" },
};

static const GActionEntry profile_actions[] = {
  { "find", find },
  { "summary", show_summary },
  { "symbols", show_symbols },
  { "record-better", record_better },
  { "next-pane", focus_next_pane },
  { "filter", open_filters },
  { "view", show_view, "i" },
  { "page", show_page, "s" },
  { "copy", copy_name },
  { "export", export_view },
  { "add-baseline", add_baseline },
  { "add-candidate", add_candidate },
  { "event", set_event, "s", "''" },
  { "second-event", set_second_event, "s", "''" },
};

/* These read the files again. */
static const GActionEntry reading_actions[] = {
  { "add-files", add_files },
  { "fold-inlined", set_reading, NULL, "false" },
  { "granularity", set_reading, "s", "''" },
  { "tags", set_reading, "s", "''" },
  { "split-by", set_reading, "s", "''" },
};

/* Switches that are nothing but a setting, which the document or a pane follows. */
static const char *const setting_actions[] = {
  "percent", "percent-of-parent", "short-names", "group-by", "show-sidebar", "show-details",
};

/* Switches that are a property of the document. */
static const char *const property_actions[] = {
  "normalized", "find-cycles", "my-code-only", "demangle", "merge-names",
};

static GSimpleAction *
get_action(EmberWindow *self, const char *name)
{
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name));
}

static void
set_state(EmberWindow *self, const char *name, const char *state)
{
  g_simple_action_set_state(get_action(self, name),
                            g_variant_new_string(state != NULL ? state : ""));
}

void
ember_window_update_actions(EmberWindow *self)
{
  EmberDocument *document = self->document;
  const gboolean ready = ember_document_get_state(document) == EMBER_DOCUMENT_READY;

  for (guint i = 0; i < G_N_ELEMENTS(document_actions); i++)
    g_simple_action_set_enabled(get_action(self, document_actions[i].name),
                                document_actions[i].is_possible(document));
  for (guint i = 0; i < G_N_ELEMENTS(profile_actions); i++)
    g_simple_action_set_enabled(get_action(self, profile_actions[i].name), ready);
  for (guint i = 0; i < G_N_ELEMENTS(reading_actions); i++)
    g_simple_action_set_enabled(get_action(self, reading_actions[i].name),
                                ready && ember_document_can_reload(document));

  if (ready) {
    const EmberAnalysis *analysis = ember_document_get_analysis(document);

    set_state(self, "event", ember_document_get_query(document)->metric->event.name);
    set_state(self, "second-event", ember_document_get_analysis(document)->second_event);
    set_state(self, "granularity",
              ember_enum_to_nick(EMBER_TYPE_GRANULARITY, analysis->granularity));
    set_state(self, "tags", ember_enum_to_nick(EMBER_TYPE_TAGS, analysis->tags));
    set_state(self, "split-by", analysis->split_by);
    g_simple_action_set_state(get_action(self, "fold-inlined"),
                              g_variant_new_boolean(analysis->symbols.fold_inlined));
  }
}

void
ember_window_install_actions(EmberWindow *self)
{
  GActionMap *map = G_ACTION_MAP(self);

  for (guint i = 0; i < G_N_ELEMENTS(property_actions); i++) {
    g_autoptr(GPropertyAction) action =
        g_property_action_new(property_actions[i], self->document, property_actions[i]);

    g_action_map_add_action(map, G_ACTION(action));
  }
  g_action_map_add_action_entries(map, anytime_actions, G_N_ELEMENTS(anytime_actions), self);
  g_action_map_add_action_entries(map, profile_actions, G_N_ELEMENTS(profile_actions), self);
  g_action_map_add_action_entries(map, reading_actions, G_N_ELEMENTS(reading_actions), self);
  for (guint i = 0; i < G_N_ELEMENTS(document_actions); i++) {
    g_autoptr(GSimpleAction) action = g_simple_action_new(document_actions[i].name, NULL);

    g_signal_connect(action, "activate", G_CALLBACK(call_document), self);
    g_action_map_add_action(map, G_ACTION(action));
  }
  for (guint i = 0; i < G_N_ELEMENTS(setting_actions); i++) {
    g_autoptr(GAction) action = g_settings_create_action(ember_settings_get(), setting_actions[i]);

    g_action_map_add_action(map, action);
  }
}

/* These two kinds follow objects that outlive the window, and would report to it once it is gone.
 */
void
ember_window_remove_actions(EmberWindow *self)
{
  for (guint i = 0; i < G_N_ELEMENTS(property_actions); i++)
    g_action_map_remove_action(G_ACTION_MAP(self), property_actions[i]);
  for (guint i = 0; i < G_N_ELEMENTS(setting_actions); i++)
    g_action_map_remove_action(G_ACTION_MAP(self), setting_actions[i]);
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
