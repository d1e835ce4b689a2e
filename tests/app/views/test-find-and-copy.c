/* Searching functions and code, going from a function's menu to a view, and copying code. */
#include "ember-find-bar.h"
#include "ember-flame-view.h"
#include "ember-keys.h"
#include "ember-machine-code-view.h"
#include "ember-source-view.h"
#include "ember-test.h"
#include "ember-tool-harness.h"
#include "ember-window-test.h"

static GtkWindow *
open_code(void)
{
  GtkWindow *window;

  ember_harness_write("job/main.c", "int main(void) {\n"
                                    "  open();\n"
                                    "  work();\n"
                                    "  Open();\n"
                                    "}\n");
  ember_harness_write("job/app", "a binary");
  ember_harness_fake_tool("OBJDUMP", "printf 'app:     file format elf64-x86-64\\n"
                                     "  10:\\t55\\tpush   rbp\\n"
                                     "  11:\\te8 28 00 00 00\\tcall   40 <work>\\n'");
  window = ember_open_text("job/callgrind.out", "positions: instr line\nevents: Ir\n"
                                                "ob=/ci/app\nfl=/ci/main.c\nfn=main\n"
                                                "0x10 2 30\n0x11 3 9\n"
                                                "cfn=work\ncalls=2 0x40 5\n0x11 3 61\n"
                                                "fn=work\n0x40 5 61\n");
  ember_harness_select(window, "main");
  ember_keys_give_focus(window);
  return window;
}

static void
test_expressions(void)
{
  static const struct {
    const char *text;
    const char *found;
  } cases[] = {
    { "^read", "read_all read" },
    { "^READ$|write", "write(char*) read" },
    { "re.*l$", "read_all" },
    { "^(read_|wr", "write(char*) read_all" },
    { "operator[]", "Map::operator[](int)" },
    { "write(char*", "write(char*)" },
    { "operator*(", "operator*(Vec)" },
    { "(*T).run", "main.(*T).run" },
    { "*nothing", "" },
  };
  GtkWindow *window = ember_open_text("stacks", "write(char*) 60\nread_all 50\nread 40\n"
                                                "Map::operator[](int) 30\noperator*(Vec) 20\n"
                                                "main.(*T).run 10\n");
  EmberTable *table = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);
  EmberSearch *search = ember_document_get_search(ember_harness_get_document(window));

  g_settings_set_boolean(ember_settings_get(), "short-names", FALSE);
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GString) found = g_string_new(NULL);

    ember_search_set_text(search, cases[i].text);
    ember_harness_wait();
    for (guint row = 0; row < ember_table_get_length(table); row++) {
      g_autofree char *name = ember_table_get_text(table, row, EMBER_SORT_BY_NAME);

      g_string_append_printf(found, "%s%s", row > 0 ? " " : "", name);
    }
    g_assert_cmpstr(found->str, ==, cases[i].found);
  }
  ember_harness_close(window);
}

static void
test_find_in_source(void)
{
  GtkWindow *window = open_code();
  GtkWidget *view = ember_harness_show_view(window, EMBER_TYPE_SOURCE_VIEW);
  EmberListingView *listing = ember_harness_find(view, EMBER_TYPE_LISTING_VIEW, NULL);

  /* P, E and N are also the view's own keys. */
  ember_keys_press("ctrl+f o p e n");
  g_assert_true(ember_focus_is_in(window, EMBER_TYPE_FIND_BAR));
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(view, "2 of 2"));
  g_assert_cmpuint(ember_listing_view_get_row(listing), ==, 3);
  ember_harness_screenshot(window, "find-in-source");
  ember_keys_press("Return");
  g_assert_cmpuint(ember_listing_view_get_row(listing), ==, 1);
  ember_keys_press("shift+F3");
  g_assert_cmpuint(ember_listing_view_get_row(listing), ==, 3);
  ember_keys_press("x");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(view, "No match"));

  ember_keys_press("Escape n");
  ember_assert_not_shown(view, "No match");
  /* The view opened on its hottest line, so N goes to the second. */
  g_assert_cmpuint(ember_listing_view_get_row(listing), ==, 1);
  ember_keys_press("ctrl+f ctrl+f");
  g_assert_true(ember_focus_is_in(window, EMBER_TYPE_FUNCTION_PANE));
  ember_harness_close(window);
}

static char *
get_copied(GtkWindow *window)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(window));
  g_auto(GValue) value = G_VALUE_INIT;

  g_value_init(&value, G_TYPE_STRING);
  g_assert_true(gdk_content_provider_get_value(gdk_clipboard_get_content(clipboard), &value, NULL));
  return g_value_dup_string(&value);
}

static void
assert_copied(GtkWindow *window, const char *pattern)
{
  g_autofree char *text = get_copied(window);

  if (!g_regex_match_simple(pattern, text, G_REGEX_DOLLAR_ENDONLY, 0))
    g_error("“%s” does not match %s", text, pattern);
}

static void
test_copy(void)
{
  GtkWindow *window = open_code();
  GtkWidget *view = ember_harness_show_view(window, EMBER_TYPE_SOURCE_VIEW);

  g_settings_set_boolean(ember_settings_get(), "percent", FALSE);
  gtk_widget_grab_focus(view);
  ember_keys_press("ctrl+Home Down shift+Down shift+Down ctrl+c");
  assert_copied(window, "^Incl.  Self  Line\n"
                        "   30    30     2    open\\(\\);\n"
                        "   70     9     3    work\\(\\);\n"
                        "   61              → .*work.*\n$");
  ember_harness_activate(view, "code.copy-plain");
  assert_copied(window, "^  open\\(\\);\n  work\\(\\);\n$");
  ember_keys_press("ctrl+Home shift+ctrl+Right ctrl+c");
  assert_copied(window, "^int$");

  view = ember_harness_show_view(window, EMBER_TYPE_MACHINE_CODE_VIEW);
  gtk_widget_grab_focus(view);
  ember_keys_press("ctrl+a ctrl+c");
  assert_copied(window, "^Incl.  Self  Address\n(.*\n)*   30    30       10  push +rbp");
  ember_harness_close(window);
}

static void
test_show_from_the_menu(void)
{
  const struct {
    const char *keys;
    GType type;
  } items[] = {
    { "Menu r", EMBER_TYPE_SOURCE_VIEW },
    { "Menu m", EMBER_TYPE_MACHINE_CODE_VIEW },
    { "Menu g", EMBER_TYPE_FLAME_VIEW },
  };
  GtkWindow *window = open_code();
  EmberTable *callees = ember_find_calls(window, EMBER_CALLEES);

  for (guint i = 0; i < G_N_ELEMENTS(items); i++) {
    ember_harness_select(window, "main");
    ember_keys_give_focus(window);
    ember_table_select(callees, 0);
    ember_table_move_focus_to(callees, 0);
    ember_harness_wait();
    ember_keys_press(items[i].keys);
    g_assert_cmpstr(ember_test_get_selected(ember_harness_get_document(window)), ==, "work");
    g_assert_true(gtk_widget_get_mapped(ember_harness_find(window, items[i].type, NULL)));
  }
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/search/expressions", test_expressions);
  g_test_add_func("/search/in-source", test_find_in_source);
  g_test_add_func("/code/copy", test_copy);
  g_test_add_func("/function-menu/show", test_show_from_the_menu);
  return ember_harness_run();
}
