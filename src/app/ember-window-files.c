/* How files get into a window: choosers, drops and the recent ones. */
#include "ember-locations.h"
#include "ember-portal.h"
#include "ember-recent.h"
#include "ember-window-private.h"

#include <glib/gi18n.h>

static void
open_files(EmberWindow *self, const char *const *paths)
{
  if (ember_document_get_state(self->document) == EMBER_DOCUMENT_READY) {
    g_autoptr(EmberDocument) document = ember_window_make_document();

    ember_document_open(document, paths);
    ember_workspace_save_layout(self->workspace);
    gtk_window_present(
        GTK_WINDOW(ember_window_new(gtk_window_get_application(GTK_WINDOW(self)), document)));
  } else {
    ember_document_open(self->document, paths);
  }
}

void
ember_window_use_files(EmberWindow *self, EmberFileUse use, const char *const *paths)
{
  if (use == EMBER_USE_OPEN || ember_document_get_state(self->document) != EMBER_DOCUMENT_READY)
    open_files(self, paths);
  else if (use != EMBER_USE_ADD)
    ember_document_add_runs(self->document, paths,
                            use == EMBER_USE_BASELINE ? EMBER_SIDE_BASE : EMBER_SIDE_CANDIDATE);
  else if (ember_document_can_reload(self->document))
    ember_document_add_files(self->document, paths);
  else
    ember_show_toast(GTK_WIDGET(self), "%s",
                     _("Files cannot be added to a profile that came from a pipe"));
}

static void
on_chooser_response(EmberWindow *self, int response)
{
  g_autoptr(GtkFileChooserNative) chooser = g_steal_pointer(&self->chooser);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autoptr(GListModel) files = NULL;
  g_auto(GStrv) paths = NULL;

  if (response != GTK_RESPONSE_ACCEPT)
    return;
  files = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(chooser));
  for (guint i = 0; i < g_list_model_get_n_items(files); i++) {
    g_autoptr(GFile) file = g_list_model_get_item(files, i);
    g_autofree char *path = ember_get_path_for_reading(file);

    if (path != NULL)
      g_strv_builder_add(builder, path);
  }
  paths = g_strv_builder_end(builder);
  if (paths[0] != NULL)
    ember_window_use_files(self, self->chooser_use, (const char *const *) paths);
}

static void
start_beside_profile(EmberWindow *self)
{
  const EmberProfile *profile = ember_document_get_profile(self->document);
  g_autoptr(GFile) file = NULL;
  g_autoptr(GFile) folder = NULL;

  if (profile == NULL || profile->paths->len == 0)
    return;
  file = g_file_new_for_path(profile->paths->pdata[0]);
  folder = g_file_get_parent(file);
  if (folder != NULL)
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(self->chooser), folder, NULL);
}

/* It offers no filters, as a profile is known by its content and can have any name. */
void
ember_window_choose_files(EmberWindow *self, EmberFileUse use, GtkFileChooserAction kind)
{
  const char *const titles[] = {
    [EMBER_USE_OPEN] = _("Open a Profile"),
    [EMBER_USE_ADD] = _("Add Files to the Profile"),
    [EMBER_USE_BASELINE] = _("Add Runs to the Baseline"),
    [EMBER_USE_CANDIDATE] = _("Add Runs to the Candidate"),
  };

  if (self->chooser != NULL)
    return;
  self->chooser_use = use;
  self->chooser = gtk_file_chooser_native_new(titles[use], GTK_WINDOW(self), kind,
                                              use == EMBER_USE_OPEN ? _("_Open") : _("_Add"), NULL);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
  gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(self->chooser), TRUE);
  start_beside_profile(self);
  g_signal_connect_swapped(self->chooser, "response", G_CALLBACK(on_chooser_response), self);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

void
ember_window_update_recent(EmberWindow *self)
{
  const EmberSources *sources = ember_document_get_sources(self->document);
  g_autofree char *demo = NULL;
  const EmberRun *run;

  if (sources == NULL || sources->runs->len != 1)
    return;
  run = ember_sources_get_run(sources, 0);
  demo = ember_find_demo();
  /* Several files are no entry, and a pipe will not be there another time. */
  if (run->paths[1] != NULL || !ember_run_is_rereadable(run) || g_strcmp0(run->paths[0], demo) == 0)
    return;
  if (ember_document_get_state(self->document) == EMBER_DOCUMENT_READY)
    ember_recent_add(run->paths[0]);
  else
    ember_recent_remove(run->paths[0]);
}
