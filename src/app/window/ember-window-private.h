/* What the files of EmberWindow share. */
#pragma once

#include "ember-banner.h"
#include "ember-document-runs.h"
#include "ember-live-program.h"
#include "ember-save-dialog.h"
#include "ember-window.h"
#include "ember-workspace.h"

/* Where Ctrl+S writes without a question. It owns its fields. */
typedef struct {
  char *path; /* NULL until the analysis has a file */
  EmberSaveChoices choices;
  char *etag;          /* of that file, when it was last read or written here */
  EmberInputs *inputs; /* the runs in it; NULL once the document has others */
} EmberSaveTarget;

struct _EmberWindow {
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  GtkWidget *history_box;
  GtkWidget *profile_box;
  GtkSpinner *spinner;
  GtkMenuButton *event_button;
  GtkLabel *event_label;
  GMenu *recent_section;
  EmberBanner *live_banner;
  EmberBanner *outdated_banner;
  EmberBanner *symbols_banner;
  EmberBanner *warning_banner;
  AdwToastOverlay *toasts;
  GtkStack *pages;
  GtkWidget *start_page;
  AdwStatusPage *loading_page;
  GtkProgressBar *loading_bar;
  GtkWidget *cancel_button;
  GtkWidget *error_page;
  GtkLabel *error_label;
  GtkWidget *other_button;
  GtkWidget *reloading_box;
  GtkProgressBar *reloading_bar;
  EmberDropZones *drop_zones;

  EmberDocument *document;
  EmberLiveProgram *live_program;
  EmberWorkspace *workspace; /* made when the first load starts */

  EmberSaveTarget target;
  GCancellable *save_job;
  GtkWindow *question; /* weak: the dialog that asks about unsaved notes */
  gboolean closes_after_save;
  gboolean discards_notes;
};

/* ember-window.c */
void ember_window_show_activity(EmberWindow *self);

/* ember-window-actions.c */
void ember_window_class_install_keys(GtkWidgetClass *klass);
void ember_window_install_actions(EmberWindow *self);
void ember_window_offer_page_actions(EmberWindow *self);
void ember_window_remove_actions(EmberWindow *self);
void ember_window_update_actions(EmberWindow *self);

/* ember-window-dumps.c */
void ember_window_install_dumps(EmberWindow *self);

/* ember-window-files.c */
/* An EmberRecordedFunc. */
void ember_window_use_recording(GtkWindow *window, const char *const *runs, gboolean again);
void ember_window_choose_files(EmberWindow *self, EmberFileUse use, GtkFileChooserAction kind);
/* Notes the document's file among the recent ones, or takes it out if it failed to open. */
void ember_window_update_recent(EmberWindow *self);

/* ember-window-saving.c */
void ember_window_save(EmberWindow *self);
void ember_window_save_as(EmberWindow *self);
/* Makes the .ember file that the document came from the one to save to. */
void ember_window_follow_saved_file(EmberWindow *self);
/* Whether closing now would lose something. If so it asks, and may close the window later. */
gboolean ember_window_must_stay_open(EmberWindow *self);
void ember_window_stop_saving(EmberWindow *self);
/* These two write and open the analysis that the start page offers. */
void ember_window_remember_analysis(EmberWindow *self);
void ember_window_carry_on(EmberWindow *self);
