/* EmberView is the base of every pane that shows a document. It calls refresh() only while the
 * view is on screen, collecting the changes meanwhile; runs the view's work on a worker; and
 * swaps the content for an explanation when there is nothing to show.
 *
 * Properties: "document", and "content", the view's one child. A subclass's template reads
 *   <template class="EmberThingView" parent="EmberView"><property name="content">…
 * and is found at EMBER_RESOURCE("ember-thing-view.ui"). */
#pragma once

#include "ember-document-runs.h"
#include "ember-job.h"
#include "ember-lacks.h"
#include "ember-picture.h"
#include "ember-widgets.h"

#include <adwaita.h>

#define EMBER_TYPE_VIEW (ember_view_get_type())
G_DECLARE_DERIVABLE_TYPE(EmberView, ember_view, EMBER, VIEW, GtkWidget)

struct _EmberViewClass {
  GtkWidgetClass parent_class;

  /* The document is ready and has an active part. The first call has EMBER_CHANGED_ALL. What the
   * view shows until its work is done must rest on references of its own, as the document's
   * earlier Profile may be gone. */
  void (*refresh)(EmberView *self, EmberChanges changes);
  /* Optional. The text for Ctrl+C, or NULL. */
  char *(*copy)(EmberView *self);
  /* Optional. What is on screen as a new picture, for the window's Export command, or NULL. */
  EmberPicture *(*get_picture)(EmberView *self);
  /* Optional. Adds where the user is in the view, such as its zoom, by names and not by ids. The
   * view goes there again when it finds an ember_view_get_pending_state(). */
  void (*save_state)(EmberView *self, GVariantDict *state);

  gboolean works_without_parts; /* refresh() is called even while no part is active */
  gboolean needs_positions;     /* refresh() waits for the costs by line and instruction */
  gboolean is_minor;            /* beside a larger view, it explains that state more briefly */
};

EmberDocument *ember_view_get_document(EmberView *self);
void ember_view_set_document(EmberView *self, EmberDocument *document);
void ember_view_set_content(EmberView *self, GtkWidget *content);

/* Asks for a refresh() for a reason of the view's own, such as one of its switches. */
void ember_view_invalidate(EmberView *self, EmberChanges changes);

/* Starts a job with the view as its owner, in place of the one before. The job is also dropped
 * when the view is disposed or the document gets another profile. */
void ember_view_run(EmberView *self, const EmberJobType *type, gpointer input);
void ember_view_cancel(EmberView *self);
gboolean ember_view_is_running(EmberView *self);

/* What a saved analysis keeps of the view: a floating a{sv} with its options and its save_state().
 * Set it before the view's first refresh. It comes from a file, so it may hold anything. */
GVariant *ember_view_get_state(EmberView *self);
void ember_view_set_state(EmberView *self, GVariant *state);
/* Makes the @options of ember_settings_new_for_view() part of that state. */
void ember_view_keep_options(EmberView *self, GSettings *options);
/* The state that was set, until the view takes it; else NULL. */
GVariant *ember_view_get_pending_state(EmberView *self);
GVariant *ember_view_take_pending_state(EmberView *self);

/* Shows, in place of the content, why there is nothing and how to record it. All are plain text;
 * @icon_name and @command, a command line that can be selected and copied, may be NULL. */
void ember_view_show_empty(EmberView *self, const char *icon_name, const char *title,
                           const char *description, const char *command);
/* The same, with advice that fits the document's profile. */
void ember_view_show_lack(EmberView *self, const char *icon_name, const char *title,
                          EmberLack lack);
void ember_view_show_content(EmberView *self);
/* The title of the explanation on show, or NULL while the content is. */
const char *ember_view_get_empty_title(EmberView *self);

/* Pops up the menu that every view has for a function, at @x, @y of @over: the filters on it, its
 * file and its object, and copying. @stack is the text for "Copy Stack", and @extra the view's own
 * items; either may be NULL. */
void ember_view_popup_function_menu(EmberView *self, GtkWidget *over, double x, double y,
                                    guint32 function, const char *stack, GMenuModel *extra);
/* The same for any other @popover, which it takes. */
void ember_view_popup(EmberView *self, GtkWidget *over, double x, double y, GtkWidget *popover);
