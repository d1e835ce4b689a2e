/* How files get into a window: choosers, drops and the recent ones. */
#include "ember-chooser.h"
#include "ember-locations.h"
#include "ember-recent-profiles.h"
#include "ember-recent.h"
#include "ember-recording-cache.h"
#include "ember-window-private.h"

#include <glib/gi18n.h>

/* With @as_runs the paths are the runs of one side, and else the files of one profile. */
static void
open_files(EmberWindow *self, const char *const *paths, gboolean as_runs)
{
  const gboolean is_in_use = ember_document_get_state(self->document) == EMBER_DOCUMENT_READY;
  g_autoptr(EmberDocument) document =
      is_in_use ? ember_window_make_document() : g_object_ref(self->document);

  if (as_runs)
    ember_document_open_runs(document, (const char *const[]){ NULL }, paths);
  else
    ember_document_open(document, paths);
  if (is_in_use) {
    ember_workspace_save_layout(self->workspace);
    gtk_window_present(
        GTK_WINDOW(ember_window_new(gtk_window_get_application(GTK_WINDOW(self)), document)));
  }
}

void
ember_window_use_recording(GtkWindow *window, const char *const *runs, gboolean again)
{
  EmberWindow *self = EMBER_WINDOW(window);
  const EmberDocumentState state = ember_document_get_state(self->document);

  ember_recent_profiles_add(runs[0]);
  if (again && (state == EMBER_DOCUMENT_READY || state == EMBER_DOCUMENT_LOADING))
    ember_document_add_next_runs(self->document, runs);
  else
    open_files(self, runs, runs[1] != NULL);
}

void
ember_window_use_files(EmberWindow *self, EmberFileUse use, const char *const *paths)
{
  g_return_if_fail(EMBER_IS_WINDOW(self));

  g_autoptr(EmberCachedRecording) recording =
      use == EMBER_USE_OPEN && paths[1] == NULL ? ember_cached_recording_find(paths[0]) : NULL;

  if (recording != NULL && g_str_equal(recording->folder, paths[0]))
    ember_window_use_recording(GTK_WINDOW(self), (const char *const *) recording->runs, FALSE);
  else if (use == EMBER_USE_OPEN ||
           ember_document_get_state(self->document) != EMBER_DOCUMENT_READY)
    open_files(self, paths, FALSE);
  else if (use != EMBER_USE_ADD)
    ember_document_add_runs(self->document, paths,
                            use == EMBER_USE_BASELINE ? EMBER_SIDE_BASE : EMBER_SIDE_CANDIDATE);
  else if (ember_document_can_reload(self->document))
    ember_document_add_files(self->document, paths);
  else
    ember_show_toast(
        GTK_WIDGET(self), "%s",
        _("Files cannot be added to a profile that came from a pipe or a saved analysis"));
}

static void
on_chosen(GtkWidget *owner, const char *const *paths, gpointer use, const GError *error)
{
  if (error != NULL)
    ember_show_toast(owner, "%s", error->message);
  if (paths[0] != NULL)
    ember_window_use_files(EMBER_WINDOW(owner), GPOINTER_TO_UINT(use), paths);
}

static GFile *
find_profile_folder(EmberWindow *self)
{
  const EmberProfile *profile = ember_document_get_profile(self->document);
  g_autoptr(GFile) file = NULL;

  if (profile == NULL || profile->paths->len == 0)
    return NULL;
  file = g_file_new_for_path(profile->paths->pdata[0]);
  return g_file_get_parent(file);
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
  g_autoptr(GFile) folder = find_profile_folder(self);

  ember_choose_several(GTK_WIDGET(self), kind, titles[use],
                       use == EMBER_USE_OPEN ? _("_Open") : _("_Add"), folder, on_chosen,
                       GUINT_TO_POINTER(use));
}

void
ember_window_update_recent(EmberWindow *self)
{
  const EmberAnalysis *analysis = ember_document_get_analysis(self->document);
  g_autofree char *demo = NULL;
  const EmberInputs *inputs = ember_document_get_inputs(self->document);
  const EmberRun *run;

  if (inputs != NULL && ember_inputs_get_saved_path(inputs) != NULL)
    ember_recent_add(ember_inputs_get_saved_path(inputs));
  if (analysis->runs->len != 1)
    return;
  run = ember_analysis_get_run(analysis, 0);
  demo = ember_find_demo();
  /* Several files are no entry, and a pipe will not be there another time. */
  if (run->paths[1] != NULL || !ember_document_can_reload(self->document) ||
      g_strcmp0(run->paths[0], demo) == 0)
    return;
  if (ember_document_get_state(self->document) == EMBER_DOCUMENT_READY)
    ember_recent_profiles_add(run->paths[0]);
  else
    ember_recent_remove(run->paths[0]);
}
