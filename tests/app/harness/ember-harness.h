/* Drives real windows in tests. Every call that changes something waits until the window has
 * caught up, so that the next line may assert. */
#pragma once

#include "ember-settings.h"
#include "ember-table.h"
#include "ember-view.h"

/* In place of g_test_init() and g_test_run(). */
void ember_harness_init(int *argc, char ***argv);
int ember_harness_run(void);

/* Writes a file that is removed when the tests end, and returns its path, which lasts as long. */
const char *ember_harness_write(const char *name, const char *contents);

/* The application's window on @path, or on the start page for NULL. */
GtkWindow *ember_harness_open(const char *path);
/* A bare window around @view alone, showing @path. */
GtkWindow *ember_harness_host(GtkWidget *view, const char *path);
/* Destroys @window, and puts the settings back to their defaults. */
void ember_harness_close(GtkWindow *window);
EmberDocument *ember_harness_get_document(GtkWindow *window);

/* Until no job runs, nothing is pending, and every window has been drawn. */
void ember_harness_wait(void);
/* While this is on, waiting does not include jobs, so that a test can look at one midway. */
void ember_harness_ignore_jobs(gboolean ignore);
/* For what happens outside jobs, such as timers. Fails after a generous time. */
#define EMBER_HARNESS_WAIT_FOR(condition)                                                          \
  for (const gint64 start_ = g_get_monotonic_time(); !(condition);)                                \
  ember_harness_step(start_, #condition)
void ember_harness_step(gint64 start, const char *awaited);

/* Brings the view of @type to the front of the application's window, and returns it. */
gpointer ember_harness_show_view(GtkWindow *window, GType type);
/* The first widget of @type in or below @root, with that template id unless @id is NULL. Fails if
 * there is none. */
gpointer ember_harness_find(gpointer root, GType type, const char *id);
GPtrArray *ember_harness_find_all(gpointer root, GType type);
/* Whether a label or cell on screen below @root contains @text. */
gboolean ember_harness_shows_text(gpointer root, const char *text);
/* Activates an action, such as "win.back" or "win.event::Ir", as seen from @widget. */
void ember_harness_activate(gpointer widget, const char *detailed_action);
/* Selects the function called @name, and returns its id. */
guint32 ember_harness_select(GtkWindow *window, const char *name);
/* What a screen reader says for @cell: its text, and ", " and its badge if it has one. It lasts
 * until the next call. */
const char *ember_harness_get_cell_label(gpointer cell);
/* The first row whose cell in @column reads @text, or EMBER_NO_ROW. */
guint ember_harness_find_row(EmberTable *table, int column, const char *text);
/* Whether it is still making or dropping rows of widgets, which it spreads over a few frames. */
gboolean ember_harness_is_catching_up(EmberTable *table);
/* Selects @row as a click does. */
void ember_harness_click_row(EmberTable *table, guint row);

#define ember_assert_cell(table, row, column, expected)                                            \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *text_ = ember_table_get_text((table), (row), (column));                       \
    g_assert_cmpstr(text_, ==, (expected));                                                        \
  }                                                                                                \
  G_STMT_END

void ember_harness_set_dark(gboolean dark);
void ember_harness_resize(GtkWindow *window, int width, int height);
/* Saves NAME-light.png and NAME-dark.png in the folder $EMBER_SCREENSHOTS, if that is set. A
 * window's picture has its open popovers. $EMBER_WINDOW_SIZE, such as 1024x640, is the size at
 * which windows open, and $EMBER_TEXT_SCALE, such as 1.25, enlarges their text. */
void ember_harness_screenshot(gpointer widget, const char *name);
