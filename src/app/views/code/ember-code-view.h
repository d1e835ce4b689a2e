/* EmberCodeView is what the Source and Machine Code views have in common: a listing under a
 * toolbar, a notice about its file, and the walk through its hot rows.
 *
 * Actions: code.next-hot, code.previous-hot, code.open-in-editor, code.locate, code.copy,
 * code.copy-plain, code.find, code.find-next, code.find-previous, code.follow (u function), and one
 * for each of its options. */
#pragma once

#include "ember-code-job.h"
#include "ember-listing-view.h"
#include "ember-view.h"

#define EMBER_TYPE_CODE_VIEW (ember_code_view_get_type())
G_DECLARE_DERIVABLE_TYPE(EmberCodeView, ember_code_view, EMBER, CODE_VIEW, EmberView)

struct _EmberCodeViewClass {
  EmberViewClass parent_class;

  /* Takes @request and starts the work, which ends in ember_code_view_show(). */
  void (*load)(EmberCodeView *self, EmberCodeRequest *request);
  /* Calls ember_view_show_empty() with how to record what the view needs. */
  void (*explain_nothing)(EmberCodeView *self);
};

/* For the selected function. */
EmberCodeRequest *ember_code_view_create_request(EmberCodeView *self);
/* Takes @result. With @more_follows, the view shows that it is still at work. */
void ember_code_view_show(EmberCodeView *self, EmberCodeResult *result, gboolean more_follows);
/* Moves to @position, loading its file if that is another. A line of 0 is the file's hottest. */
void ember_code_view_go_to(EmberCodeView *self, EmberPosition position);

/* For a subclass's init(): its accessible name, its own widget in the toolbar, and its own section
 * of the menu, which may be NULL. */
void ember_code_view_set_up(EmberCodeView *self, const char *label, GtkWidget *title,
                            GMenuModel *options);
EmberListingView *ember_code_view_get_listing_view(EmberCodeView *self);

/* What "Locate…" does once a file is chosen. */
void ember_code_view_locate(EmberCodeView *self, const char *path);
/* Opens the find bar. FALSE if there is no listing, or the bar has the focus already. */
gboolean ember_code_view_start_search(EmberCodeView *self);
