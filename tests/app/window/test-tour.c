/* Visits every page, menu, dialog and empty state around the views, in the smallest window that is
 * supported, and checks that each fits and that its controls have names. It reads no text, so it
 * runs in any language.
 *
 * $EMBER_TOUR_PROFILE and $EMBER_TOUR_CANDIDATE name Callgrind files to show in place of the demo.
 */
#include "ember-document-runs.h"
#include "ember-events-view.h"
#include "ember-filter-bar.h"
#include "ember-group-pane.h"
#include "ember-locations.h"
#include "ember-my-code-button.h"
#include "ember-recent.h"
#include "ember-run-form.h"
#include "ember-runs-pane.h"
#include "ember-source-paths.h"
#include "ember-source-preferences.h"
#include "ember-tabs.h"
#include "ember-tool-harness.h"
#include "ember-window-test.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/ioctl.h>

#define WIDTH 1024
#define HEIGHT 640

static char *
find_profile(const char *variable)
{
  return g_getenv(variable) != NULL ? g_strdup(g_getenv(variable)) : ember_find_demo();
}

static GtkWindow *
open_profile(void)
{
  g_autofree char *path = find_profile("EMBER_TOUR_PROFILE");

  return ember_harness_open(path);
}

static GtkWindow *
open_fixture(const char *name)
{
  g_autofree char *path = ember_test_get_path(name);

  return ember_harness_open(path);
}

static void
assert_fits(GtkWidget *widget, const char *name)
{
  int width;
  int height;

  gtk_widget_measure(widget, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  gtk_widget_measure(widget, GTK_ORIENTATION_VERTICAL, MAX(width, gtk_widget_get_width(widget)),
                     &height, NULL, NULL, NULL);
  if (width > WIDTH || height > HEIGHT)
    g_test_fail_printf("%s needs %d x %d", name, width, height);
}

/* A label that a scrolling ancestor cuts at the side ends in the middle of a word. */
static void
assert_not_cut(GtkWidget *label, const char *name)
{
  GtkWidget *port = gtk_widget_get_ancestor(label, GTK_TYPE_VIEWPORT);
  graphene_rect_t box;
  int width;

  if (port == NULL || gtk_widget_get_native(port) != gtk_widget_get_native(label) ||
      !gtk_widget_compute_bounds(label, port, &box))
    return;
  width = gtk_widget_get_width(port);
  if ((box.origin.x < 0 && box.origin.x + box.size.width > 0) ||
      (box.origin.x < width && box.origin.x + box.size.width > width))
    g_test_fail_printf("%s cuts “%s”", name, gtk_label_get_text(GTK_LABEL(label)));
}

static gboolean
has_name(GtkWidget *control)
{
  g_autoptr(GPtrArray) labels = ember_harness_find_all(control, GTK_TYPE_LABEL);
  GtkWidget *owner = gtk_widget_get_parent(control);

  for (guint i = 0; i < labels->len; i++)
    if (*gtk_label_get_text(labels->pdata[i]) != '\0')
      return TRUE;
  /* The button inside a menu button goes by that one's name. */
  if (GTK_IS_MENU_BUTTON(owner))
    control = owner;
  return gtk_test_accessible_has_property(GTK_ACCESSIBLE(control), GTK_ACCESSIBLE_PROPERTY_LABEL) ||
         gtk_test_accessible_has_relation(GTK_ACCESSIBLE(control),
                                          GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

/* GTK and libadwaita answer for the parts of their own widgets. */
static gboolean
is_the_toolkits(GtkWidget *control)
{
  const GType owners[] = { GTK_TYPE_SPIN_BUTTON, GTK_TYPE_WINDOW_CONTROLS,
                           GTK_TYPE_SHORTCUTS_WINDOW, ADW_TYPE_SPLIT_BUTTON,
                           ADW_TYPE_ABOUT_WINDOW };

  for (guint i = 0; i < G_N_ELEMENTS(owners); i++)
    if (gtk_widget_get_ancestor(gtk_widget_get_parent(control), owners[i]) != NULL)
      return TRUE;
  return GTK_IS_SEARCH_ENTRY(control) && ADW_IS_PREFERENCES_WINDOW(gtk_widget_get_root(control));
}

static void
assert_controls_have_names(GtkWidget *window, const char *name)
{
  const GType types[] = { GTK_TYPE_BUTTON,     GTK_TYPE_CHECK_BUTTON, GTK_TYPE_ENTRY,
                          GTK_TYPE_SWITCH,     GTK_TYPE_SEARCH_ENTRY, GTK_TYPE_SPIN_BUTTON,
                          GTK_TYPE_COLUMN_VIEW };

  for (guint t = 0; t < G_N_ELEMENTS(types); t++) {
    g_autoptr(GPtrArray) controls = ember_harness_find_all(window, types[t]);

    for (guint i = 0; i < controls->len; i++) {
      GtkWidget *control = controls->pdata[i];

      if (!is_the_toolkits(control) && !has_name(control)) {
        g_test_message("%s: a %s in a %s in a %s has no name", name, G_OBJECT_TYPE_NAME(control),
                       G_OBJECT_TYPE_NAME(gtk_widget_get_parent(control)),
                       G_OBJECT_TYPE_NAME(gtk_widget_get_parent(gtk_widget_get_parent(control))));
        g_test_fail();
      }
    }
  }
}

static void
look(gpointer window, const char *name)
{
  g_autoptr(GPtrArray) labels = NULL;

  ember_harness_wait();
  assert_fits(window, name);
  assert_controls_have_names(window, name);
  labels = ember_harness_find_all(window, GTK_TYPE_LABEL);
  for (guint i = 0; i < labels->len; i++)
    if (gtk_widget_get_mapped(labels->pdata[i]))
      assert_not_cut(labels->pdata[i], name);
  ember_harness_screenshot(window, name);
}

static void
look_at_popover(GtkWindow *window, const char *name)
{
  g_autoptr(GPtrArray) popovers = NULL;
  guint n_open = 0;

  look(window, name);
  popovers = ember_harness_find_all(window, GTK_TYPE_POPOVER);
  for (guint i = 0; i < popovers->len; i++) {
    if (gtk_widget_get_mapped(popovers->pdata[i])) {
      n_open++;
      gtk_popover_popdown(popovers->pdata[i]);
    }
  }
  g_assert_cmpuint(n_open, ==, 1);
  ember_harness_wait();
}

static void
open_menu(gpointer root, const char *id)
{
  gtk_menu_button_popup(ember_harness_find(root, GTK_TYPE_MENU_BUTTON, id));
  ember_harness_wait();
}

static void
look_at_menu(GtkWindow *window, const char *id, const char *name)
{
  open_menu(window, id);
  look_at_popover(window, name);
}

static void
look_at_row_menu(GtkWindow *window, GType pane, guint row, const char *name)
{
  g_signal_emit_by_name(ember_find_table(window, pane), "row-menu", row, 120.0, 40.0);
  look_at_popover(window, name);
}

static void
enter(gpointer root, const char *id, const char *text)
{
  GtkWidget *entry = ember_harness_find(root, GTK_TYPE_ENTRY, id);

  gtk_editable_set_text(GTK_EDITABLE(entry), text);
  g_signal_emit_by_name(entry, "activate");
}

static void
look_at_detail(GtkWindow *window, const char *page, const char *name)
{
  gtk_stack_set_visible_child_name(ember_harness_find(window, GTK_TYPE_STACK, "details"), page);
  look(window, name);
}

static void
look_at_details(GtkWindow *window, const char *prefix)
{
  static const char *const pages[] = { "all-calls", "chain", "parts", "events", "cycle", "calls" };
  GtkStack *stack = ember_harness_find(window, GTK_TYPE_STACK, "details");

  for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
    g_autofree char *name = g_strconcat(prefix, "-", pages[i], NULL);

    if (gtk_widget_get_visible(gtk_stack_get_child_by_name(stack, pages[i])))
      look_at_detail(window, pages[i], name);
  }
}

static void
test_start(void)
{
  static const char *const names[] = {
    "dart/orders.json", "pprof/cpu.pb.gz", "trace/clang.json",
    "callgrind/callgrind-direct-and-mutual-recursion.callgrind"
  };
  GtkWindow *window = ember_harness_open(NULL);

  look(window, "start");
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autofree char *path = ember_test_get_path(names[i]);

    ember_recent_add(path);
  }
  look(window, "start-recent");
  adw_split_button_popup(ember_harness_find(window, ADW_TYPE_SPLIT_BUTTON, NULL));
  look_at_popover(window, "menu-open");
  ember_harness_close(window);
}

/* A pipe that is held open keeps the load waiting. The load then fails. */
static void
look_at_load(GtkWindow *window, EmberFileUse use, const char *name)
{
  const char *path = ember_harness_write("callgrind.out.4242", "");
  int writer;
  int unread;

  g_assert_no_errno(g_unlink(path));
  g_assert_no_errno(mkfifo(path, 0600));
  writer = g_open(path, O_RDWR, 0);
  unread = (int) write(writer, "\n", 1);
  ember_window_use_files(EMBER_WINDOW(window), use, (const char *const[]){ path, NULL });
  EMBER_HARNESS_WAIT_FOR(ioctl(writer, FIONREAD, &unread) == 0 && unread == 0);
  EMBER_HARNESS_WAIT_FOR(gtk_widget_get_mapped(ember_harness_find(
      window, GTK_TYPE_PROGRESS_BAR, use == EMBER_USE_OPEN ? "loading_bar" : "reloading_bar")));
  ember_harness_ignore_jobs(TRUE);
  look(window, name);
  ember_harness_ignore_jobs(FALSE);
  close(writer);
  ember_harness_wait();
  g_assert_no_errno(g_unlink(path));
}

static void
test_loading(void)
{
  GtkWindow *window = ember_harness_open(NULL);

  look_at_load(window, EMBER_USE_OPEN, "loading");
  ember_harness_close(window);

  window = open_profile();
  look_at_load(window, EMBER_USE_BASELINE, "reloading");
  gtk_window_destroy(ember_find_other_window(window));
  gtk_widget_show(ember_harness_find(window, EMBER_TYPE_DROP_ZONES, NULL));
  look(window, "drop-zones");
  ember_harness_close(window);
}

static void
test_mishaps(void)
{
  GtkWindow *window = ember_open_text("notes.txt", "this is no profile\n");

  look(window, "error-unknown");
  ember_harness_close(window);

  window = ember_open_text("callgrind.out.killed", "events: Ir\nfn=main\n1 10\n1 oops\n1 5\ncfn=f");
  ember_harness_write("callgrind.out.killed", "torn");
  EMBER_HARNESS_WAIT_FOR(
      ember_watcher_is_outdated(ember_document_get_watcher(ember_harness_get_document(window))));
  ember_show_toast(GTK_WIDGET(window), "%s", "flame-graph.svg");
  look(window, "banners-and-toast");
  ember_harness_activate(window, "win.reload");
  look(ember_find_other_window(window), "reload-failed");
  gtk_window_destroy(ember_find_other_window(window));
  ember_harness_activate(window, "win.about-profile");
  look(window, "facts-warnings");
  ember_harness_close(window);
}

static void
test_menus(void)
{
  GtkWindow *window = open_profile();

  look_at_menu(window, "main_button", "menu-main");
  look_at_menu(window, "compare_button", "menu-compare");
  look_at_menu(window, "event_button", "menu-event");
  look_at_menu(window, "group_button", "menu-group");
  look_at_menu(window, "options_button", "menu-options");
  look_at_row_menu(window, EMBER_TYPE_FUNCTION_PANE, 1, "menu-function");
  open_menu(ember_harness_find(window, EMBER_TYPE_MY_CODE_BUTTON, NULL), NULL);
  enter(window, "hide_entry", "(boost");
  look_at_popover(window, "my-code");
  ember_harness_close(window);

  window = open_fixture("dart/orders.json");
  look_at_menu(window, "reading_button", "menu-reading");
  gtk_paned_set_position(ember_harness_find(window, GTK_TYPE_PANED, "columns"), WIDTH * 2 / 3);
  ember_harness_wait();
  open_menu(ember_harness_find(window, EMBER_TYPE_TABS, NULL), NULL);
  look_at_popover(window, "menu-tabs");
  ember_harness_close(window);
}

static void
test_function_list(void)
{
  GtkWindow *window = open_profile();
  EmberDocument *document = ember_harness_get_document(window);

  ember_harness_activate(window, "win.group-by::object");
  look(window, "groups");
  look_at_row_menu(window, EMBER_TYPE_GROUP_PANE, 1, "menu-object");
  ember_harness_activate(window, "win.group-by::none");
  ember_search_set_text(ember_document_get_search(document), "no such thing");
  look(window, "no-match");
  ember_search_set_text(ember_document_get_search(document), "");
  ember_harness_activate(window, "win.second-event::CEst");
  ember_harness_activate(window, "win.percent");
  look(window, "second-event");
  ember_harness_activate(window, "win.show-sidebar");
  ember_harness_activate(window, "win.show-details");
  look(window, "view-alone");
  ember_harness_close(window);
}

static void
test_parts(void)
{
  g_autofree char *demo = ember_find_demo();
  GtkWindow *window = ember_harness_open(demo);

  look_at_detail(window, "parts", "parts");
  look_at_row_menu(window, EMBER_TYPE_PARTS_PANE, 0, "menu-parts");
  open_menu(window, "range_button");
  enter(window, "range_entry", "9");
  look_at_popover(window, "parts-range");
  ember_harness_activate(ember_find_table(window, EMBER_TYPE_PARTS_PANE), "parts.none");
  look_at_detail(window, "calls", "no-part");
  ember_harness_close(window);
}

static void
test_details(void)
{
  GtkWindow *window = open_profile();
  EmberDocument *document;

  look_at_details(window, "details");
  gtk_stack_set_visible_child_name(ember_harness_find(window, GTK_TYPE_STACK, "details"), "events");
  ember_harness_wait();
  ember_table_scroll_to(ember_find_table(window, EMBER_TYPE_EVENTS_VIEW),
                        ember_table_get_length(ember_find_table(window, EMBER_TYPE_EVENTS_VIEW)) -
                            1);
  enter(ember_harness_find(window, EMBER_TYPE_EVENTS_VIEW, NULL), "entry", "Cost = Ir + Typo");
  look(window, "events-formulas");
  look_at_row_menu(window, EMBER_TYPE_EVENTS_VIEW, 1, "menu-event-row");
  ember_harness_close(window);

  window = open_fixture("callgrind/callgrind-direct-and-mutual-recursion.callgrind");
  document = ember_harness_get_document(window);
  ember_selection_set_cycle(ember_document_get_selection(document),
                            ember_document_get_snapshot(document)->cycles);
  look(window, "cycle");
  ember_harness_activate(window, "win.find-cycles");
  look_at_detail(window, "cycle", "cycles-off");
  ember_harness_close(window);
}

static void
test_filters(void)
{
  GtkWindow *window = open_profile();
  EmberDocument *document = ember_harness_get_document(window);
  const guint32 selected = ember_selection_get_function(ember_document_get_selection(document));
  g_autoptr(EmberFilter) hide =
      ember_filter_new_exact(EMBER_FILTER_HIDE, EMBER_FIELD_NAME,
                             ember_document_get_profile(document)->functions[selected].name);

  ember_document_add_filter(document, hide);
  look_at_details(window, "filtered-out");
  ember_test_add_filter(document, EMBER_FILTER_FOLD, "object:libc");
  ember_test_add_filter(document, EMBER_FILTER_COLLAPSE_RECURSION, NULL);
  ember_test_add_filter(document, EMBER_FILTER_DROP, "^std::(vector|unordered_map|basic_string)");
  ember_test_add_filter(document, EMBER_FILTER_FOCUS, "no_such_function");
  look(window, "nothing-left");
  open_menu(ember_harness_find(window, EMBER_TYPE_FILTER_BAR, NULL), NULL);
  look_at_popover(window, "menu-filters");
  ember_harness_close(window);

  window = open_fixture("trace/clang.json");
  ember_harness_activate(window, "win.filter");
  enter(window, "time_entry", "2ms..9ms");
  ember_harness_activate(window, "win.filter");
  enter(window, "pattern_entry", "(");
  look_at_popover(window, "filter-form");
  ember_harness_close(window);
}

static void
test_comparison(void)
{
  g_autofree char *base = find_profile("EMBER_TOUR_PROFILE");
  g_autofree char *candidate = find_profile("EMBER_TOUR_CANDIDATE");
  g_autofree char *other = ember_test_get_path("v8/demo.cpuprofile");
  GtkWindow *window = ember_harness_open(candidate);
  EmberDocument *document = ember_harness_get_document(window);

  ember_document_add_runs(document, (const char *const[]){ base, NULL }, EMBER_SIDE_BASE);
  ember_harness_wait();
  look_at_details(window, "two-runs");
  ember_document_add_runs(document, (const char *const[]){ candidate, NULL }, EMBER_SIDE_CANDIDATE);
  look(window, "three-runs");
  ember_harness_activate(window, "win.page::runs");
  look(window, "three-runs-last-tab");
  look_at_row_menu(window, EMBER_TYPE_RUNS_PANE, 0, "menu-run");
  ember_harness_activate(ember_find_table(window, EMBER_TYPE_RUNS_PANE), "runs.edit");
  look_at_popover(window, "run-name");
  ember_harness_activate(window, "win.view(0)");
  for (guint run = 0; run < 3; run++)
    ember_document_set_run_side(document, run, EMBER_SIDE_CANDIDATE);
  look(window, "no-baseline");

  ember_document_open_runs(document, (const char *const[]){ base, base, base, NULL },
                           (const char *const[]){ candidate, candidate, candidate, NULL });
  look(window, "six-runs");
  ember_document_open_runs(document, (const char *const[]){ other, NULL },
                           (const char *const[]){ candidate, NULL });
  look(window, "different-units");
  ember_harness_select(window, "fib");
  look_at_detail(window, "chain", "only-in-baseline");
  ember_harness_close(window);
}

static void
test_pinned(void)
{
  g_autofree char *demo = ember_find_demo();
  GtkWindow *window = ember_harness_open(demo);

  ember_harness_activate(window, "win.pin-baseline");
  look(window, "pinned");
  g_signal_emit_by_name(ember_find_table(window, EMBER_TYPE_RUNS_PANE), "row-activated", 1);
  enter(ember_harness_find(window, EMBER_TYPE_RUN_FORM, NULL), "parts_entry", "9");
  look_at_popover(window, "run-parts");
  ember_harness_close(window);
}

static void
test_dialogs(void)
{
  static const char *const sections[] = { "general", "exploring", "views", "time" };
  GtkWindow *window = open_profile();
  GtkWindow *dialog;

  ember_harness_activate(window, "app.about");
  look(ember_find_other_window(window), "about");
  gtk_window_destroy(ember_find_other_window(window));

  ember_harness_activate(window, "win.shortcuts");
  dialog = ember_find_other_window(window);
  for (guint i = 0; i < G_N_ELEMENTS(sections); i++) {
    g_autofree char *name = g_strconcat("shortcuts-", sections[i], NULL);

    g_object_set(dialog, "section-name", sections[i], NULL);
    look(dialog, name);
  }
  gtk_window_destroy(dialog);

  ember_add_source_folder("/home/user/demo/src");
  ember_add_path_map("/build/demo=/home/user/demo");
  ember_harness_activate(window, "app.source-preferences");
  dialog = ember_find_other_window(window);
  ember_harness_find(dialog, EMBER_TYPE_SOURCE_PREFERENCES, NULL);
  gtk_window_destroy(dialog);
  ember_harness_activate(window, "app.preferences");
  dialog = ember_find_other_window(window);
  look(dialog, "preferences");
  adw_preferences_window_set_visible_page(
      ADW_PREFERENCES_WINDOW(dialog),
      ember_harness_find(dialog, EMBER_TYPE_SOURCE_PREFERENCES, NULL));
  look(dialog, "preferences-sources");
  gtk_window_destroy(dialog);
  ember_harness_close(window);
}

static void
test_record(void)
{
  GtkWindow *window = ember_harness_open(NULL);
  GtkWindow *dialog;
  GtkTextBuffer *output;

  g_settings_set_string(ember_settings_get(), "record-command", "sh render.sh --size 640x480");
  ember_harness_fake_tool("PERF", NULL);
  ember_harness_fake_tool("VALGRIND", "trap '' INT; echo Rendering 480 rows; exec sleep 600");
  ember_harness_activate(window, "win.record");
  dialog = ember_find_other_window(window);
  output = gtk_text_view_get_buffer(ember_harness_find(dialog, GTK_TYPE_TEXT_VIEW, NULL));
  look(dialog, "record");
  ember_harness_activate(dialog, "record.start");
  EMBER_HARNESS_WAIT_FOR(gtk_text_buffer_get_char_count(output) > 0);
  look(dialog, "record-running");
  ember_harness_activate(dialog, "record.stop");
  look(dialog, "record-stopping");
  ember_harness_activate(dialog, "record.stop");
  EMBER_HARNESS_WAIT_FOR(
      !gtk_widget_get_mapped(ember_harness_find(dialog, GTK_TYPE_BUTTON, "stop_button")));
  look(dialog, "record-failed");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  g_autoptr(EmberTestFolder) cache = ember_test_folder_new();

  g_setenv("XDG_CACHE_HOME", cache->path, TRUE);
  g_setenv("EMBER_WINDOW_SIZE", G_STRINGIFY(WIDTH) "x" G_STRINGIFY(HEIGHT), FALSE);
  ember_harness_init(&argc, &argv);
  g_test_add_func("/tour/start", test_start);
  g_test_add_func("/tour/loading", test_loading);
  g_test_add_func("/tour/mishaps", test_mishaps);
  g_test_add_func("/tour/menus", test_menus);
  g_test_add_func("/tour/function-list", test_function_list);
  g_test_add_func("/tour/parts", test_parts);
  g_test_add_func("/tour/details", test_details);
  g_test_add_func("/tour/filters", test_filters);
  g_test_add_func("/tour/comparison", test_comparison);
  g_test_add_func("/tour/pinned", test_pinned);
  g_test_add_func("/tour/dialogs", test_dialogs);
  g_test_add_func("/tour/record", test_record);
  return ember_harness_run();
}
