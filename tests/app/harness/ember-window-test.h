/* Finds the window's own panes in a test. */
#pragma once

#include "ember-calls-pane.h"
#include "ember-function-pane.h"
#include "ember-harness.h"
#include "ember-model-test.h"
#include "ember-parts-pane.h"
#include "ember-window.h"

static inline GtkWindow *
ember_open_text(const char *name, const char *text)
{
  return ember_harness_open(ember_harness_write(name, text));
}

/* The same, with the functions listed by their inclusive cost. */
static inline GtkWindow *
ember_open_text_by_cost(const char *name, const char *text)
{
  g_settings_set_string(ember_settings_get(), "sort-by", "inclusive");
  return ember_open_text(name, text);
}

/* A window of @type that is on screen, or NULL. */
static inline gpointer
ember_find_window(GType type)
{
  g_autoptr(GList) windows = gtk_window_list_toplevels();

  for (const GList *window = windows; window != NULL; window = window->next)
    if (G_TYPE_CHECK_INSTANCE_TYPE(window->data, type) && gtk_widget_get_visible(window->data))
      return window->data;
  return NULL;
}

/* The one window on screen, apart from @known. */
static inline gpointer
ember_find_other_window(GtkWindow *known)
{
  g_autoptr(GList) windows = gtk_window_list_toplevels();

  for (const GList *window = windows; window != NULL; window = window->next)
    if (window->data != known && gtk_widget_get_visible(window->data))
      return window->data;
  g_assert_not_reached();
}

/* The last table in a pane is its own; any before it is of a pane within. */
static inline EmberTable *
ember_find_table(GtkWindow *window, GType pane)
{
  g_autoptr(GPtrArray) tables =
      ember_harness_find_all(ember_harness_find(window, pane, NULL), EMBER_TYPE_TABLE);

  return tables->pdata[tables->len - 1];
}

static inline GtkCheckButton *
ember_find_check(EmberTable *table, guint row)
{
  g_autoptr(GPtrArray) checks = ember_harness_find_all(table, GTK_TYPE_CHECK_BUTTON);

  for (guint i = 0; i < checks->len; i++)
    if (ember_table_get_cell_row(checks->pdata[i]) == row)
      return checks->pdata[i];
  g_assert_not_reached();
}

static inline EmberTable *
ember_find_calls(GtkWindow *window, EmberDirection direction)
{
  g_autoptr(GPtrArray) panes = ember_harness_find_all(window, EMBER_TYPE_CALLS_PANE);

  return ember_harness_find(panes->pdata[direction], EMBER_TYPE_TABLE, NULL);
}

/* "name cell" for each row, with commas between. */
static inline char *
ember_read_table(EmberTable *table, int column)
{
  GString *text = g_string_new(NULL);

  g_assert_true(ember_table_get_column_visible(table, column));
  for (guint row = 0; row < ember_table_get_length(table); row++) {
    g_autofree char *name = ember_table_get_text(table, row, EMBER_SORT_BY_NAME);
    g_autofree char *cell = ember_table_get_text(table, row, column);

    /* These columns never give way, so their cells must be on screen too. */
    if (column <= EMBER_SORT_BY_CALLS || column == EMBER_SORT_BY_CHANGE)
      g_assert_true(ember_harness_shows_text(table, cell));
    g_string_append_printf(text, "%s%s %s", row > 0 ? ", " : "", name, cell);
  }
  return g_string_free(text, FALSE);
}

#define ember_assert_table(table, column, expected)                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *text_ = ember_read_table((table), (column));                                  \
    g_assert_cmpstr(text_, ==, (expected));                                                        \
  }                                                                                                \
  G_STMT_END

#define ember_assert_shown(root, text) g_assert_true(ember_harness_shows_text((root), (text)))
#define ember_assert_not_shown(root, text) g_assert_false(ember_harness_shows_text((root), (text)))
