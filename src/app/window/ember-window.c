/* The window's pages and its header bar, which follow the document. */
#include "ember-advice.h"
#include "ember-cell-change.h"
#include "ember-menus.h"
#include "ember-picker.h"
#include "ember-portal.h"
#include "ember-settings.h"
#include "ember-start-page.h"
#include "ember-symbols-view.h"
#include "ember-window-private.h"

#include <glib/gi18n.h>

/* Roughly what the header bar takes of the window's height, in pixels. */
#define HEADER_HEIGHT 48
#define MAX_COMMAND_CHARACTERS 60
#define MAX_EVENT_CHARACTERS 16

G_DEFINE_FINAL_TYPE(EmberWindow, ember_window, ADW_TYPE_APPLICATION_WINDOW)

/* What a saved analysis brings along is not the user's choice for other profiles. */
static GVariant *
remember_choice(const GValue *value, const GVariantType *type, gpointer document)
{
  return ember_document_is_restoring(document) ? NULL : g_dbus_gvalue_to_gvariant(value, type);
}

static void
bind_choice(EmberDocument *document, const char *key, GSettingsBindFlags flags)
{
  g_settings_bind_with_mapping(ember_settings_get(), key, document, key, flags, NULL,
                               remember_choice, document, NULL);
}

EmberDocument *
ember_window_make_document(void)
{
  static const char *const display_keys[] = { "percent", "percent-of-parent", "short-names",
                                              "color-by" };
  /* Lists that the user has written, which every document shares so that none overwrites them. */
  static const char *const shared_keys[] = { "definitions",    "show-patterns", "hide-patterns",
                                             "source-folders", "path-maps",     "symbol-paths",
                                             "use-debuginfod" };
  /* A document starts with the last choice, and then goes its own way. */
  static const char *const own_keys[] = { "demangle", "merge-names", "find-cycles", "cycle-cut",
                                          "my-code-only" };
  GSettings *settings = ember_settings_get();
  EmberDocument *document = ember_document_new();

  for (guint i = 0; i < G_N_ELEMENTS(display_keys); i++)
    g_settings_bind(settings, display_keys[i], ember_document_get_display(document),
                    display_keys[i], G_SETTINGS_BIND_DEFAULT);
  for (guint i = 0; i < G_N_ELEMENTS(shared_keys); i++)
    bind_choice(document, shared_keys[i], G_SETTINGS_BIND_DEFAULT);
  for (guint i = 0; i < G_N_ELEMENTS(own_keys); i++)
    bind_choice(document, own_keys[i],
                G_SETTINGS_BIND_GET | G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_SET);
  return document;
}

static char *
describe_total(const EmberSnapshot *snapshot)
{
  char total[EMBER_COST_TEXT_SIZE];
  char whole[EMBER_COST_TEXT_SIZE];
  char share[EMBER_COST_TEXT_SIZE];

  ember_cost_text(whole, snapshot->unfiltered_total, snapshot->event,
                  EMBER_COST_SHORT | EMBER_COST_NAMED);
  if (snapshot->total == snapshot->unfiltered_total || snapshot->unfiltered_total == 0)
    return g_strdup(whole);
  return g_strdup_printf(
      /* Translators: what the filters leave, such as "3.08 M of 7.82 M Ir (39.4%)". */
      _("%s of %s (%s)"),
      ember_cost_text(total, snapshot->total, snapshot->event, EMBER_COST_SHORT), whole,
      ember_percent_text(share, snapshot->total, snapshot->unfiltered_total, EMBER_COST_SHORT));
}

static char *
describe_comparison(const EmberComparison *comparison)
{
  const EmberCostStyle style = EMBER_COST_SHORT;
  char base[EMBER_COST_TEXT_SIZE];
  char candidate[EMBER_COST_TEXT_SIZE];

  if (!comparison->units_agree)
    return g_strdup(_("Shares of the total"));
  return g_strdup_printf(
      "%s → %s", ember_comparison_text(base, comparison, comparison->unscaled_total.base, style),
      ember_comparison_text(candidate, comparison, comparison->unscaled_total.candidate,
                            style | EMBER_COST_NAMED));
}

static char *
make_title(EmberDocument *document)
{
  const char *name = ember_document_get_title(document);
  const EmberInputs *inputs = ember_document_get_inputs(document);
  guint more = 0;

  if (*name == '\0')
    return g_strdup(_("Emberscope"));
  if (inputs != NULL && ember_inputs_get_saved_path(inputs) != NULL)
    return g_filename_display_basename(ember_inputs_get_saved_path(inputs));
  if (ember_document_count_runs(document) == 1)
    more = g_strv_length(ember_document_get_run(document, 0)->paths) - 1;
  if (more == 0)
    return g_strdup(name);
  /* Translators: the title of a window with several files; %s is the name of the first. */
  return g_strdup_printf(ngettext("%s and %'u more", "%s and %'u more", more), name, more);
}

static void
show_titles(EmberWindow *self)
{
  const EmberSnapshot *snapshot = ember_document_get_snapshot(self->document);
  const EmberComparison *comparison = ember_document_get_comparison(self->document);
  const gboolean is_unsaved =
      ember_notebook_has_unsaved_notes(ember_document_get_notebook(self->document));
  g_autofree char *name = make_title(self->document);
  g_autofree char *title = g_strconcat(is_unsaved ? "• " : "", name, NULL);
  g_autofree char *subtitle = NULL;

  if (snapshot != NULL) {
    g_autofree char *total =
        comparison != NULL ? describe_comparison(comparison) : describe_total(snapshot);
    g_autofree char *command = ember_cut_text(snapshot->profile->command, MAX_COMMAND_CHARACTERS);
    g_autofree char *event = ember_cut_text(snapshot->event->name, MAX_EVENT_CHARACTERS);

    subtitle = g_strjoin(" · ", total, *command != '\0' ? command : NULL, NULL);
    g_strdelimit(subtitle, "\r\n", ' ');
    gtk_label_set_text(self->event_label, event);
  }
  gtk_window_set_title(GTK_WINDOW(self), title);
  adw_window_title_set_title(self->title, title);
  adw_window_title_set_subtitle(self->title, subtitle);
}

static void
show_warnings(EmberWindow *self, const EmberProfile *profile)
{
  /* Broken stacks matter more than any warning but damage. */
  const gboolean offers_remedy = profile != NULL && profile->damage->len == 0 &&
                                 !ember_is_sandboxed() &&
                                 ember_get_recording_remedy(profile) != EMBER_REMEDY_NONE;
  const EmberSnapshot *snapshot = ember_document_get_snapshot(self->document);
  g_autofree char *missing = snapshot != NULL ? ember_describe_missing_symbols(snapshot) : NULL;
  g_autofree char *text = NULL;

  g_object_set(self->warning_banner, "button-label",
               offers_remedy ? _("Record With _DWARF…") : _("_Details"), "action-name",
               offers_remedy ? "win.record-better" : "win.about-profile", NULL);
  if (profile != NULL && (profile->warnings->len == 0 || offers_remedy)) {
    /* The other banner speaks of frames without names, and can mend them. */
    text = missing == NULL || offers_remedy ? ember_get_recording_advice(profile) : NULL;
  } else if (profile != NULL && profile->warnings->len == 1) {
    text = g_strdup(profile->warnings->pdata[0]);
  } else if (profile != NULL) {
    const guint more = profile->warnings->len - 1;

    text =
        g_strdup_printf(ngettext("%s (and %'u more warning)", "%s (and %'u more warnings)", more),
                        (const char *) profile->warnings->pdata[0], more);
  }
  ember_banner_show(self->warning_banner, text);
  ember_banner_show(self->symbols_banner, missing);
}

static void
ensure_workspace(EmberWindow *self)
{
  int width = gtk_widget_get_width(GTK_WIDGET(self));
  int height = gtk_widget_get_height(GTK_WIDGET(self));

  if (self->workspace != NULL)
    return;
  if (width == 0)
    gtk_window_get_default_size(GTK_WINDOW(self), &width, &height);
  self->workspace = ember_workspace_new(self->document, width, height - HEADER_HEIGHT);
  gtk_stack_add_child(self->pages, GTK_WIDGET(self->workspace));
  ember_window_offer_page_actions(self);
}

static void
show_page(EmberWindow *self, gpointer page, gpointer focus)
{
  if (gtk_stack_get_visible_child(self->pages) == page && gtk_widget_get_mapped(page))
    return;
  gtk_stack_set_visible_child(self->pages, page);
  gtk_widget_grab_focus(focus);
}

static void
show_loading_page(EmberWindow *self)
{
  /* Translators: %s is the name of a file. */
  g_autofree char *title =
      g_strdup_printf(_("Reading %s"), ember_document_get_title(self->document));

  adw_status_page_set_title(self->loading_page, title);
  gtk_progress_bar_set_fraction(self->loading_bar, 0);
  show_page(self, self->loading_page, self->cancel_button);
  /* Built while the worker reads, so that it is there when the Snapshots come. */
  ensure_workspace(self);
}

static void
show_state(EmberWindow *self)
{
  const EmberProfile *profile = ember_document_get_profile(self->document);
  g_autofree char *message = NULL;

  switch (ember_document_get_state(self->document)) {
  case EMBER_DOCUMENT_EMPTY:
    show_page(self, self->start_page, self->start_page);
    break;
  case EMBER_DOCUMENT_LOADING:
    show_loading_page(self);
    break;
  case EMBER_DOCUMENT_READY:
    ensure_workspace(self);
    show_page(self, self->workspace, self->workspace);
    break;
  case EMBER_DOCUMENT_FAILED:
    /* Trying again is one of its actions. */
    ensure_workspace(self);
    g_object_get(self->document, "error-message", &message, NULL);
    gtk_label_set_text(self->error_label, message);
    show_page(self, self->error_page, self->other_button);
    /* The focus passed through the label, which selected all of it. */
    gtk_label_select_region(self->error_label, 0, 0);
    break;
  }
  gtk_widget_set_visible(self->history_box, profile != NULL);
  gtk_widget_set_visible(self->profile_box, profile != NULL);
  ember_drop_zones_set_has_profile(self->drop_zones, profile != NULL);
  show_warnings(self, profile);
  ember_window_update_recent(self);
  ember_window_follow_saved_file(self);
}

void
ember_window_show_activity(EmberWindow *self)
{
  const gboolean ready = ember_document_get_state(self->document) == EMBER_DOCUMENT_READY;

  gtk_spinner_set_spinning(self->spinner, self->save_job != NULL ||
                                              (ready && ember_document_is_busy(self->document)));
}

static void
on_document_changed(EmberWindow *self, EmberChanges changes)
{
  if (changes & EMBER_CHANGED_PROFILE)
    show_state(self);
  if (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_DISPLAY))
    show_titles(self);
  ember_window_show_activity(self);
  if (!ember_document_is_loading(self->document))
    gtk_widget_hide(self->reloading_box);
  ember_window_update_actions(self);
}

static void
show_progress(EmberWindow *self)
{
  const double progress = ember_document_get_progress(self->document);
  const gboolean ready = ember_document_get_state(self->document) == EMBER_DOCUMENT_READY;
  GtkProgressBar *bar = ready ? self->reloading_bar : self->loading_bar;
  const char *object = ember_document_get_download(self->document);
  g_autofree char *download = object != NULL ? ember_describe_download(object) : NULL;

  gtk_progress_bar_set_text(bar, download);
  gtk_progress_bar_set_show_text(bar, download != NULL);
  gtk_widget_set_visible(self->reloading_box, ready);
  if (progress < 0)
    gtk_progress_bar_pulse(bar);
  else
    gtk_progress_bar_set_fraction(bar, progress);
}

static void
show_outdated(EmberWindow *self)
{
  ember_banner_show(self->outdated_banner,
                    ember_watcher_is_outdated(ember_document_get_watcher(self->document))
                        ? _("The profile has changed on disk.")
                        : NULL);
}

/* A toast would cut a message short that names a file, a place and a cause. */
static void
show_failure(EmberWindow *self, const char *message)
{
  GtkWidget *dialog =
      adw_message_dialog_new(GTK_WINDOW(self), _("Could Not Update the Profile"), NULL);

  adw_message_dialog_format_body(ADW_MESSAGE_DIALOG(dialog), "%s\n\n%s", message,
                                 _("The profile stays as it was."));
  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  gtk_window_present(GTK_WINDOW(dialog));
}

static void
make_event_menu(GtkMenuButton *button, gpointer data)
{
  g_autoptr(GMenuModel) menu = ember_make_event_menu(EMBER_WINDOW(data)->document);

  ember_menu_button_set_choices(button, menu);
}

static void
list_recent_files(EmberWindow *self)
{
  ember_fill_recent_menu(self->recent_section);
}

static gboolean
ember_window_close_request(GtkWindow *window)
{
  EmberWindow *self = EMBER_WINDOW(window);
  GSettings *settings = ember_settings_get();
  int width;
  int height;

  if (ember_window_must_stay_open(self))
    return TRUE;
  ember_window_remember_analysis(self);
  gtk_window_get_default_size(window, &width, &height);
  g_settings_set_int(settings, "window-width", width);
  g_settings_set_int(settings, "window-height", height);
  g_settings_set_boolean(settings, "window-maximized", gtk_window_is_maximized(window));
  if (self->workspace != NULL)
    ember_workspace_save_layout(self->workspace);
  return GTK_WINDOW_CLASS(ember_window_parent_class)->close_request(window);
}

static void
ember_window_dispose(GObject *object)
{
  EmberWindow *self = EMBER_WINDOW(object);

  if (self->document != NULL) {
    g_signal_handlers_disconnect_by_data(self->document, self);
    g_signal_handlers_disconnect_by_data(ember_document_get_watcher(self->document), self);
    ember_document_cancel(self->document);
  }
  g_clear_object(&self->live_program);
  ember_window_stop_saving(self);
  ember_window_remove_actions(self);
  G_OBJECT_CLASS(ember_window_parent_class)->dispose(object);
}

static void
ember_window_finalize(GObject *object)
{
  g_clear_object(&EMBER_WINDOW(object)->document);
  G_OBJECT_CLASS(ember_window_parent_class)->finalize(object);
}

static void
ember_window_class_init(EmberWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_window_dispose;
  G_OBJECT_CLASS(klass)->finalize = ember_window_finalize;
  GTK_WINDOW_CLASS(klass)->close_request = ember_window_close_request;
  ember_window_class_install_keys(widget_class);

  g_type_ensure(EMBER_TYPE_BANNER);
  g_type_ensure(EMBER_TYPE_DROP_ZONES);
  g_type_ensure(EMBER_TYPE_START_PAGE);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-window.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, title);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, history_box);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, profile_box);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, spinner);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, event_button);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, event_label);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, recent_section);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, live_banner);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, outdated_banner);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, symbols_banner);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, warning_banner);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, toasts);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, pages);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, start_page);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, loading_page);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, loading_bar);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, cancel_button);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, error_page);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, error_label);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, other_button);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, reloading_box);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, reloading_bar);
  gtk_widget_class_bind_template_child(widget_class, EmberWindow, drop_zones);
}

static void
ember_window_init(EmberWindow *self)
{
  GSettings *settings = ember_settings_get();

  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_window_set_default_size(GTK_WINDOW(self), g_settings_get_int(settings, "window-width"),
                              g_settings_get_int(settings, "window-height"));
  if (g_settings_get_boolean(settings, "window-maximized"))
    gtk_window_maximize(GTK_WINDOW(self));

  gtk_menu_button_set_create_popup_func(self->event_button, make_event_menu, self, NULL);
  ember_drop_zones_attach(self->drop_zones, GTK_WIDGET(self->toasts));
  g_signal_connect_swapped(self->drop_zones, "dropped", G_CALLBACK(ember_window_use_files), self);
  g_signal_connect_object(settings, "changed::recent-files", G_CALLBACK(list_recent_files), self,
                          G_CONNECT_SWAPPED);
  list_recent_files(self);
}

EmberWindow *
ember_window_new(GtkApplication *application, EmberDocument *document)
{
  EmberWindow *self = g_object_new(EMBER_TYPE_WINDOW, "application", application, NULL);
  g_autoptr(GtkWindowGroup) group = gtk_window_group_new();

  /* A dialog then blocks its own window alone. */
  gtk_window_group_add_window(group, GTK_WINDOW(self));

  self->document = document != NULL ? g_object_ref(document) : ember_window_make_document();
  ember_window_install_actions(self);
  ember_window_install_dumps(self);
  g_signal_connect_swapped(self->document, "changed", G_CALLBACK(on_document_changed), self);
  g_signal_connect_swapped(self->document, "failed", G_CALLBACK(show_failure), self);
  g_signal_connect_swapped(self->document, "notify::progress", G_CALLBACK(show_progress), self);
  g_signal_connect_swapped(ember_document_get_watcher(self->document), "notify::outdated",
                           G_CALLBACK(show_outdated), self);
  on_document_changed(self, EMBER_CHANGED_ALL);
  return self;
}
