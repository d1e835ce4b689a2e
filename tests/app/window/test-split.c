/* Two views at once: their tabs, the active half, and the layout that is remembered. */
#include "ember-call-tree-columns.h"
#include "ember-call-tree-view.h"
#include "ember-export-dialog.h"
#include "ember-flame-view.h"
#include "ember-keys.h"
#include "ember-pages.h"
#include "ember-view-split.h"
#include "ember-window-test.h"

#define TIMED                                                                                      \
  "[{\"ph\":\"X\",\"name\":\"outer\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":90},"                    \
  "{\"ph\":\"X\",\"name\":\"inner\",\"pid\":1,\"tid\":1,\"ts\":10,\"dur\":50}]"

static EmberViewSplit *
get_split(GtkWindow *window)
{
  return ember_harness_find(window, EMBER_TYPE_VIEW_SPLIT, NULL);
}

static GtkWidget *
get_stack(GtkWindow *window, guint half)
{
  return ember_view_split_get_stack(get_split(window), half);
}

static GtkWidget *
get_view(GtkWindow *window, guint half)
{
  return gtk_stack_get_visible_child(GTK_STACK(get_stack(window, half)));
}

/* What is on screen, as "a | b" or "a / b", with a star after the half that is marked active. */
static void
assert_layout(GtkWindow *window, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint half = 0; half < 2; half++) {
    GtkWidget *stack = get_stack(window, half);
    graphene_rect_t bounds;

    if (stack == NULL)
      continue;
    g_assert_true(gtk_widget_get_mapped(get_view(window, half)));
    g_assert_true(gtk_widget_compute_bounds(stack, GTK_WIDGET(get_split(window)), &bounds));
    if (text->len > 0)
      g_string_append(text, bounds.origin.x > 0 ? " | " : " / ");
    g_string_append(text, gtk_stack_get_visible_child_name(GTK_STACK(stack)));
    if (gtk_widget_has_css_class(gtk_widget_get_prev_sibling(stack), "active-half"))
      g_string_append_c(text, '*');
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void
press_close_button(GtkWindow *window, guint half)
{
  ember_keys_click(ember_harness_find(gtk_widget_get_parent(get_stack(window, half)),
                                      GTK_TYPE_BUTTON, "close_button"),
                   8, 8);
}

static GtkWindow *
reopen(GtkWindow *window, const char *name, const char *text)
{
  gtk_window_close(window);
  return ember_open_text(name, text);
}

static void
test_keys(void)
{
  GtkWindow *window = ember_open_text("threads", TWO_THREADS);
  GtkWidget *tree;

  ember_keys_give_focus(window);
  assert_layout(window, "flame-graph");
  ember_keys_press("F4");
  assert_layout(window, "flame-graph* | source");
  g_assert_false(gtk_widget_get_mapped(ember_harness_find(window, EMBER_TYPE_FUNCTION_PANE, NULL)));
  ember_keys_press("shift+F4");
  assert_layout(window, "flame-graph* / source");
  g_assert_true(gtk_widget_get_mapped(ember_harness_find(window, EMBER_TYPE_FUNCTION_PANE, NULL)));

  ember_keys_press("F6");
  assert_layout(window, "flame-graph / source*");
  ember_keys_press("alt+1");
  g_assert_true(gtk_widget_is_ancestor(gtk_window_get_focus(window), get_stack(window, 1)));
  g_assert_true(get_view(window, 1) == gtk_widget_get_first_child(get_stack(window, 1)));

  ember_harness_activate(window, "win.page::call-tree");
  assert_layout(window, "flame-graph / call-tree*");
  g_assert_true(ember_focus_is_in(window, EMBER_TYPE_CALL_TREE_VIEW));
  tree = get_view(window, 1);
  ember_keys_press("ctrl+shift+w");
  assert_layout(window, "call-tree");
  g_assert_true(get_view(window, 1) == tree);
  ember_keys_press("F4");
  assert_layout(window, "flame-graph | call-tree*");
  ember_harness_close(window);
}

static void
test_commands_go_to_the_active_half(void)
{
  GtkWindow *window = ember_open_text("threads", TWO_THREADS);
  GtkWindow *dialog;

  ember_keys_give_focus(window);
  ember_harness_activate(window, "win.page::call-tree");
  ember_harness_activate(window, "win.split::beside");
  assert_layout(window, "call-tree* | flame-graph");

  /* A half that shows the view already is preferred. */
  ember_harness_activate(window, "win.page::flame-graph");
  assert_layout(window, "call-tree | flame-graph*");
  ember_harness_activate(window, "win.export");
  dialog = ember_find_window(EMBER_TYPE_EXPORT_DIALOG);
  ember_assert_shown(dialog, "SVG");
  gtk_window_destroy(dialog);

  /* The call tree has no picture. */
  ember_keys_click(get_view(window, 0), 100, gtk_widget_get_height(get_view(window, 0)) - 30);
  assert_layout(window, "call-tree* | flame-graph");
  ember_harness_activate(window, "win.export");
  dialog = ember_find_window(EMBER_TYPE_EXPORT_DIALOG);
  ember_assert_not_shown(dialog, "SVG");
  gtk_window_destroy(dialog);

  /* A click on the other half's tabs takes the focus along, for Ctrl+C. */
  ember_keys_give_focus(window);
  ember_focus_content(get_stack(window, 0));
  ember_keys_click(gtk_widget_get_prev_sibling(get_stack(window, 1)), 30, 12);
  assert_layout(window, "call-tree | flame-graph*");
  g_assert_true(ember_focus_is_in(window, EMBER_TYPE_FLAME_VIEW));

  press_close_button(window, 1);
  assert_layout(window, "call-tree");
  g_assert_true(ember_focus_is_in(window, EMBER_TYPE_CALL_TREE_VIEW));
  ember_harness_close(window);
}

static void
test_same_kind_twice(void)
{
  GtkWindow *window = ember_open_text("stacks", "main;work 9\n");

  ember_harness_activate(window, "win.page::call-tree");
  ember_harness_activate(window, "win.split::below");
  ember_harness_activate(window, "win.page::flame-graph");
  ember_harness_activate(window, "win.page::treemap");
  gtk_stack_set_visible_child_name(GTK_STACK(get_stack(window, 1)), "call-tree");
  ember_harness_wait();
  gtk_toggle_button_set_active(
      ember_harness_find(get_view(window, 1), GTK_TYPE_TOGGLE_BUTTON, "bottom_up"), TRUE);
  ember_harness_wait();
  assert_layout(window, "call-tree / call-tree*");
  ember_assert_cell(ember_harness_find(get_view(window, 0), EMBER_TYPE_TABLE, NULL), 0,
                    EMBER_TREE_COLUMN_FUNCTION, "main");
  ember_assert_cell(ember_harness_find(get_view(window, 1), EMBER_TYPE_TABLE, NULL), 0,
                    EMBER_TREE_COLUMN_FUNCTION, "work");
  ember_harness_close(window);
}

static void
test_remembered(void)
{
  GtkWindow *window = ember_open_text("timed.json", TIMED);
  GtkPaned *paned = ember_harness_find(get_split(window), GTK_TYPE_PANED, NULL);

  ember_harness_activate(window, "win.page::timeline");
  ember_harness_activate(window, "win.split::below");
  assert_layout(window, "timeline* / flame-graph");
  gtk_paned_set_position(paned, gtk_widget_get_height(GTK_WIDGET(paned)) * 6 / 10);
  ember_harness_wait();

  /* These stacks have no times. The user goes on to another view in the half that is left. */
  window = reopen(window, "stacks", RUN_BEFORE);
  assert_layout(window, "flame-graph");
  ember_harness_activate(window, "win.page::treemap");

  window = reopen(window, "timed.json", TIMED);
  assert_layout(window, "timeline* / treemap");
  paned = ember_harness_find(get_split(window), GTK_TYPE_PANED, NULL);
  g_assert_cmpfloat_with_epsilon(
      (double) gtk_paned_get_position(paned) / gtk_widget_get_height(GTK_WIDGET(paned)), 0.6, 0.01);

  window = reopen(window, "stacks", RUN_BEFORE);
  assert_layout(window, "treemap");
  ember_harness_activate(window, "win.split::none");
  window = reopen(window, "timed.json", TIMED);
  assert_layout(window, "treemap");
  ember_harness_close(window);
}

static void
test_layout_as_a_value(void)
{
  GtkWindow *window = ember_open_text("threads", TWO_THREADS);
  EmberViewLayout layout = { EMBER_SPLIT_BESIDE, { "no such view", "timeline" }, 7 };

  ember_view_split_set_layout(get_split(window), &layout);
  ember_harness_wait();
  assert_layout(window, "flame-graph");
  layout = ember_view_split_get_layout(get_split(window));
  g_assert_cmpint(layout.split, ==, EMBER_SPLIT_BESIDE);
  g_assert_cmpstr(layout.views[0], ==, "flame-graph");
  g_assert_cmpstr(layout.views[1], ==, "timeline");
  g_assert_cmpfloat(layout.share, <, 1);
  ember_harness_close(window);
}

static void
show_each_view_twice(GtkWindow *window, const char *split)
{
  g_autofree char *action = g_strconcat("win.split::", split, NULL);

  ember_harness_resize(window, 1024, 640);
  ember_harness_activate(window, action);
  for (const EmberPageInfo *page = ember_view_pages; page->name != NULL; page++) {
    g_autofree char *name = g_strdup_printf("split-%s-%s", split, page->name);
    int least;

    if (ember_page_judge(page, ember_harness_get_document(window)) != EMBER_PAGE_FILLED)
      continue;
    for (guint half = 0; half < 2; half++)
      gtk_stack_set_visible_child_name(GTK_STACK(get_stack(window, half)), page->name);
    ember_harness_wait();
    gtk_widget_measure(get_view(window, 0), GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL,
                       NULL);
    g_test_message("%s needs %d pixels", page->name, least);
    ember_harness_screenshot(window, name);
    g_assert_cmpint(gtk_widget_get_width(GTK_WIDGET(window)), <=, 1024);
    g_assert_cmpint(gtk_widget_get_height(GTK_WIDGET(window)), <=, 640);
  }
}

static void
test_small_window(void)
{
  GtkWindow *window = ember_harness_open(NULL);

  ember_harness_activate(window, "win.open-demo");
  show_each_view_twice(window, "below");
  show_each_view_twice(window, "beside");
  ember_harness_close(window);

  window = ember_open_text("timed.json", TIMED);
  show_each_view_twice(window, "below");
  show_each_view_twice(window, "beside");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/split/keys", test_keys);
  g_test_add_func("/split/commands-go-to-the-active-half", test_commands_go_to_the_active_half);
  g_test_add_func("/split/same-kind-twice", test_same_kind_twice);
  g_test_add_func("/split/remembered", test_remembered);
  g_test_add_func("/split/layout-as-a-value", test_layout_as_a_value);
  g_test_add_func("/split/small-window", test_small_window);
  return ember_harness_run();
}
