#include "ember-application.h"

#include "config.h"
#include "ember-document-runs.h"
#include "ember-file-finder.h"
#include "ember-locations.h"
#include "ember-portal.h"
#include "ember-preferences.h"
#include "ember-rename-rules.h"
#include "ember-run-arguments.h"
#include "ember-settings.h"
#include "ember-source-paths.h"
#include "ember-source-preferences.h"
#include "ember-style.h"
#include "ember-window.h"

#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

#define EXIT_USAGE 2

struct _EmberApplication {
  AdwApplication parent_instance;

  EmberDocument *first_document; /* loading since before GTK started */
};

G_DEFINE_FINAL_TYPE(EmberApplication, ember_application, ADW_TYPE_APPLICATION)

static GStrv arguments;
static int n_before_vs = -1;

/* GOption fills the list of arguments as it goes, so this is where the baseline's end. */
static gboolean
parse_vs(const char *option, const char *value, gpointer data, GError **error)
{
  n_before_vs = arguments != NULL ? (int) g_strv_length(arguments) : 0;
  return TRUE;
}

static const GOptionEntry options[] = {
  { "vs", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, parse_vs,
    N_("Compare the runs before this, the baseline, with those after it"), NULL },
  { "per", 0, 0, G_OPTION_ARG_STRING, NULL,
    N_("Compare the cost per call of a function, or per N and M operations"), N_("FUNCTION|N,M") },
  { "rename", 0, 0, G_OPTION_ARG_STRING_ARRAY, NULL,
    N_("Replace each match in a function’s name; repeat it for more rules"), N_("REGEX=TEXT") },
  { "base", 'b', 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
    N_("Compare with this run; repeat it for several"), N_("FILE") },
  { "source-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
    N_("Look for sources and binaries here too, from now on"), N_("FOLDER") },
  { "path-map", 0, 0, G_OPTION_ARG_STRING_ARRAY, NULL,
    N_("Read paths that start with OLD from NEW, from now on"), N_("OLD=NEW") },
  { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
    N_("Take symbols from this file or folder, from now on"), N_("PATH") },
  { "source-map", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
    N_("JavaScript: use this source map, or those in this folder"), N_("PATH") },
  { "demo", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Open the demo profile"), NULL },
  { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Print the version"), NULL },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments, NULL, N_("[FILE…]") },
  { NULL },
};

static const struct {
  const char *action;
  const char *keys[3];
} accelerators[] = {
  { "app.new-window", { "<Control>n" } },
  { "app.preferences", { "<Control>comma" } },
  { "app.quit", { "<Control>q" } },
  { "window.close", { "<Control>w" } },
  { "win.open", { "<Control>o" } },
  { "win.add-files", { "<Control><Shift>o" } },
  { "win.save", { "<Control>s" } },
  { "win.save-as", { "<Control><Shift>s" } },
  { "win.note-selection", { "<Control>m" } },
  { "win.note-range", { "<Control><Shift>m" } },
  { "win.reload", { "<Control>r" } },
  { "win.dump-now", { "<Control>u" } },
  { "win.record", { "<Control><Shift>r" } },
  { "win.record-again", { "F5" } },
  { "win.export", { "<Control>e" } },
  { "win.add-baseline", { "<Control>d" } },
  { "win.overview", { "<Control>i" } },
  { "win.find", { "<Control>f" } },
  { "win.filter", { "<Control><Shift>f" } },
  { "win.percent", { "<Control>p" } },
  { "win.back", { "<Alt>Left", "Back" } },
  { "win.forward", { "<Alt>Right", "Forward" } },
  { "win.next-pane", { "F6" } },
  { "win.shortcuts", { "<Control>question" } },
  { "win.show-sidebar", { "F9" } },
  { "win.show-details", { "<Control>F9" } },
  { "win.split::beside", { "F4" } },
  { "win.split::below", { "<Shift>F4" } },
  { "win.split::none", { "<Control><Shift>w" } },
  { "win.view(0)", { "<Alt>1" } },
  { "win.view(1)", { "<Alt>2" } },
  { "win.view(2)", { "<Alt>3" } },
  { "win.view(3)", { "<Alt>4" } },
  { "win.view(4)", { "<Alt>5" } },
  { "win.view(5)", { "<Alt>6" } },
  { "win.view(6)", { "<Alt>7" } },
  { "win.view(7)", { "<Alt>8" } },
  { "win.view(8)", { "<Alt>9" } },
};

static void
new_window(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  gtk_window_present(GTK_WINDOW(ember_window_new(application, NULL)));
}

static void
show_preferences(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  gtk_window_present(g_object_new(EMBER_TYPE_PREFERENCES, "transient-for",
                                  gtk_application_get_active_window(application), NULL));
}

static void
show_source_preferences(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  ember_source_preferences_present(gtk_application_get_active_window(application));
}

static void
show_about(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  adw_show_about_window(gtk_application_get_active_window(application), "application-name",
                        _("Emberscope"), "application-icon", EMBER_APP_ID, "version", EMBER_VERSION,
                        "developer-name", _("The Emberscope Project"), "comments",
                        _("Explore performance profiles, export flame graphs and compare runs."),
                        /* Translators: say who, or what, made the translation. */
                        "translator-credits", _("translator-credits"), "license-type",
                        GTK_LICENSE_GPL_3_0, NULL);
}

/* Closing each window lets it save its state and stop its work. */
static void
quit(GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autolist(GtkWindow) windows = g_list_copy_deep(gtk_application_get_windows(application),
                                                   (GCopyFunc) (GCallback) g_object_ref, NULL);

  for (const GList *window = windows; window != NULL; window = window->next)
    gtk_window_close(window->data);
}

/* A file manager may hand over a URI where a shell gives a path. */
static GStrv
make_local(GStrv paths)
{
  for (GStrv path = paths; path != NULL && *path != NULL; path++) {
    g_autoptr(GFile) file = g_file_new_for_commandline_arg(*path);
    char *local = g_str_equal(*path, "-") ? NULL : ember_get_path_for_reading(file);

    if (local != NULL) {
      g_free(*path);
      *path = local;
    }
  }
  return paths;
}

static GStrv
get_paths(GVariantDict *given, const char *option)
{
  GStrv paths = NULL;

  g_variant_dict_lookup(given, option, "^aay", &paths);
  return make_local(paths);
}

static gboolean
check_rename_rules(GStrv rules, GError **error)
{
  for (; rules != NULL && *rules != NULL; rules++) {
    if (!ember_rename_rule_check(*rules, error))
      return FALSE;
  }
  return TRUE;
}

static void
apply_options(EmberDocument *document, GVariantDict *given, GStrv rules)
{
  g_autoptr(EmberAnalysis) analysis = ember_document_edit(document);
  GStrv source_maps = get_paths(given, "source-map");

  if (source_maps != NULL) {
    g_strfreev(analysis->source_maps);
    analysis->source_maps = source_maps;
  }
  if (rules != NULL) {
    g_strfreev(analysis->rename_rules);
    analysis->rename_rules = g_strdupv(rules);
  }
  if (g_variant_dict_lookup(given, "per", "s", &analysis->per) || rules != NULL ||
      source_maps != NULL)
    ember_document_start_over(document, analysis);
}

/* The settings hold absolute paths, as text. */
static gboolean
remember_paths(GStrv paths, void (*add)(const char *path), GError **error)
{
  for (GStrv path = paths; path != NULL && *path != NULL; path++) {
    g_autofree char *absolute = g_canonicalize_filename(*path, NULL);
    g_autofree char *text = g_filename_to_utf8(absolute, -1, NULL, NULL, error);

    if (text == NULL)
      return FALSE;
    add(text);
  }
  return TRUE;
}

static gboolean
add_source_paths(GVariantDict *given, GError **error)
{
  g_auto(GStrv) folders = get_paths(given, "source-dir");
  g_auto(GStrv) symbols = get_paths(given, "symbols");
  g_auto(GStrv) maps = NULL;

  g_variant_dict_lookup(given, "path-map", "^as", &maps);
  if (!ember_symbol_options_check(
          &(EmberSymbolOptions){ .maps = (const char *const *) maps,
                                 .symbol_paths = (const char *const *) symbols },
          error))
    return FALSE;
  for (GStrv map = maps; map != NULL && *map != NULL; map++)
    ember_add_path_map(*map);
  return remember_paths(folders, ember_add_source_folder, error) &&
         remember_paths(symbols, ember_add_symbol_path, error);
}

static int
ember_application_handle_local_options(GApplication *application, GVariantDict *given)
{
  EmberApplication *self = EMBER_APPLICATION(application);
  g_auto(GStrv) paths = make_local(g_steal_pointer(&arguments));
  g_auto(GStrv) rules = NULL;
  g_auto(GStrv) base = get_paths(given, "base");
  g_autoptr(GError) error = NULL;

  if (g_variant_dict_contains(given, "version")) {
    g_print("emberscope %s\n", EMBER_VERSION);
    return EXIT_SUCCESS;
  }
  if (paths == NULL && g_variant_dict_contains(given, "demo")) {
    paths = g_new0(char *, 2);
    paths[0] = ember_find_demo();
    if (paths[0] == NULL) {
      g_printerr("%s\n", _("The demo profile is not installed."));
      return EXIT_FAILURE;
    }
  }
  g_variant_dict_lookup(given, "rename", "^as", &rules);
  if (!ember_divide_run_arguments(&base, &paths, n_before_vs, &error) ||
      !check_rename_rules(rules, &error) || !add_source_paths(given, &error)) {
    g_printerr("%s\n", error->message);
    return EXIT_USAGE;
  }
  if (paths == NULL && base != NULL) {
    g_printerr("%s\n", _("--base needs a FILE to compare with."));
    return EXIT_USAGE;
  }

  if (paths != NULL)
    self->first_document = ember_window_make_document();
  if (base != NULL)
    ember_document_open_runs(self->first_document, (const char *const *) base,
                             (const char *const *) paths);
  else if (paths != NULL)
    ember_document_open(self->first_document, (const char *const *) paths);
  if (paths != NULL)
    apply_options(self->first_document, given, rules);
  return -1;
}

static void
apply_color_scheme(GSettings *settings)
{
  static const AdwColorScheme schemes[] = {
    [EMBER_STYLE_SYSTEM] = ADW_COLOR_SCHEME_DEFAULT,
    [EMBER_STYLE_LIGHT] = ADW_COLOR_SCHEME_FORCE_LIGHT,
    [EMBER_STYLE_DARK] = ADW_COLOR_SCHEME_FORCE_DARK,
  };

  adw_style_manager_set_color_scheme(
      adw_style_manager_get_default(),
      schemes[ember_settings_get_choice(settings, "color-scheme", EMBER_TYPE_STYLE_CHOICE)]);
}

static void
ember_application_startup(GApplication *application)
{
  static const GActionEntry actions[] = {
    { "new-window", new_window },
    { "preferences", show_preferences },
    { "source-preferences", show_source_preferences },
    { "about", show_about },
    { "quit", quit },
  };

  G_APPLICATION_CLASS(ember_application_parent_class)->startup(application);
  g_set_application_name(_("Emberscope"));
  gtk_window_set_default_icon_name(EMBER_APP_ID);
  gtk_source_init();
  ember_style_install();
  g_signal_connect(ember_settings_get(), "changed::color-scheme", G_CALLBACK(apply_color_scheme),
                   NULL);
  apply_color_scheme(ember_settings_get());

  g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                  application);
  for (guint i = 0; i < G_N_ELEMENTS(accelerators); i++)
    gtk_application_set_accels_for_action(GTK_APPLICATION(application), accelerators[i].action,
                                          accelerators[i].keys);
}

static void
ember_application_activate(GApplication *application)
{
  g_autoptr(EmberDocument) document =
      g_steal_pointer(&EMBER_APPLICATION(application)->first_document);

  gtk_window_present(GTK_WINDOW(ember_window_new(GTK_APPLICATION(application), document)));
}

/* The work of closed windows is cancelled, but may still be using what exit() tears down. */
static void
ember_application_shutdown(GApplication *application)
{
  ember_job_wait_briefly();
  G_APPLICATION_CLASS(ember_application_parent_class)->shutdown(application);
}

static void
ember_application_dispose(GObject *object)
{
  g_clear_object(&EMBER_APPLICATION(object)->first_document);
  G_OBJECT_CLASS(ember_application_parent_class)->dispose(object);
}

static void
ember_application_class_init(EmberApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_application_dispose;
  application_class->handle_local_options = ember_application_handle_local_options;
  application_class->startup = ember_application_startup;
  application_class->activate = ember_application_activate;
  application_class->shutdown = ember_application_shutdown;
}

static void
ember_application_init(EmberApplication *self)
{
  g_application_add_main_option_entries(G_APPLICATION(self), options);
  g_application_set_option_context_summary(
      G_APPLICATION(self), _("Explore performance profiles. Several files open as one profile, and "
                             "“-” is standard input."));
}

EmberApplication *
ember_application_new(void)
{
  return g_object_new(EMBER_TYPE_APPLICATION, "application-id", EMBER_APP_ID, "flags",
                      G_APPLICATION_NON_UNIQUE, NULL);
}
