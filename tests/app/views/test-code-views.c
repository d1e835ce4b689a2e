#include "ember-document-runs.h"
#include "ember-listing-text.h"
#include "ember-machine-code-view.h"
#include "ember-source-paths.h"
#include "ember-source-preferences.h"
#include "ember-source-view.h"
#include "ember-test.h"
#include "ember-tool-harness.h"

#include <utime.h>

static const char main_c[] = "#include \"mix.h\"\n"
                             "int main(void) {\n"
                             "  for (int i = 0; i < 9; i++)\n"
                             "    work(mix(i));\n"
                             "}\n";

/* main costs 100: 70 on line 4, 19 in mix.h, 10 on line 3 and 1 on line 2. */
static const char graph[] = "positions: instr line\n"
                            "events: Ir Dr\n"
                            "ob=/ci/job/app\n"
                            "fl=/ci/job/src/main.c\n"
                            "fn=main\n"
                            "0x10 2 1\n"
                            "fi=/ci/job/include/mix.h\n"
                            "0x11 1 19\n"
                            "fe=/ci/job/src/main.c\n"
                            "0x13 4 9 9\n"
                            "cfn=work<&>\n"
                            "calls=9 0x40 9\n"
                            "0x13 4 61 30\n"
                            "0x18 3 10\n"
                            "jcnd=8/9 0x13 4\n"
                            "0x18 3\n"
                            "fn=work<&>\n"
                            "0x40 9 61 30\n";

static const char objdump[] =
    "case \"$*\" in *-Mintel*) sum='eax,eax' ;; *) sum='%eax,%eax' ;; esac\n"
    "printf 'app:     file format elf64-x86-64\\n"
    "  10:\\t55\\tpush   rbp\\n"
    "  11:\\t01 c0\\tadd    %s\\n"
    "  13:\\te8 28 00 00 00\\tcall   40 <work>\\n"
    "  18:\\t75 f9\\tjne    13 <main+0x3>\\n' \"$sum\"";

static const char *located_main;
static const char *located_app;
static const char *found_profile;
static const char *lost_profile;

static void
write_files(void)
{
  located_main = ember_harness_write("checkout/src/main.c", main_c);
  located_app = ember_harness_write("checkout/app", "a binary");
  ember_harness_write("checkout/include/mix.h", "#define mix(i) (i + i)\n");
  found_profile = ember_harness_write("checkout/callgrind.out", graph);
  lost_profile = ember_harness_write("elsewhere/callgrind.out", graph);
}

static GtkWindow *
open_view(GType type, const char *path)
{
  GtkWindow *window = ember_harness_host(g_object_new(type, NULL), path);

  ember_harness_select(window, "main");
  return window;
}

static EmberListingView *
get_listing_view(GtkWindow *window)
{
  return ember_harness_find(window, EMBER_TYPE_LISTING_VIEW, NULL);
}

static gpointer
get_view(GtkWindow *window)
{
  return ember_harness_find(window, EMBER_TYPE_CODE_VIEW, NULL);
}

static const char *
get_text(GtkWindow *window)
{
  return ember_listing_view_get_listing(get_listing_view(window))->text->str;
}

static EmberPosition
get_cursor(GtkWindow *window)
{
  EmberListingView *listing_view = get_listing_view(window);

  return ember_listing_get_row(ember_listing_view_get_listing(listing_view),
                               ember_listing_view_get_row(listing_view))
      ->position;
}

static const char *
get_selected_name(GtkWindow *window)
{
  EmberDocument *document = ember_harness_get_document(window);

  return ember_document_get_profile(document)
      ->functions[ember_selection_get_function(ember_document_get_selection(document))]
      .name;
}

static gboolean
is_cursor_in_sight(GtkWindow *window)
{
  GdkRectangle visible;
  GdkRectangle cursor;

  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(get_listing_view(window)), &visible);
  gtk_text_view_get_cursor_locations(GTK_TEXT_VIEW(get_listing_view(window)), NULL, &cursor, NULL);
  return cursor.y >= visible.y && cursor.y + cursor.height <= visible.y + visible.height;
}

static const char *
get_name(gpointer document, guint32 function)
{
  return ember_document_get_function_name(document, function);
}

static char *
describe_row(GtkWindow *window, guint32 row)
{
  const EmberListingTextOptions options = { .get_name = get_name,
                                            .user_data = ember_harness_get_document(window) };
  EmberListingText *text =
      ember_listing_text_new(ember_listing_view_get_listing(get_listing_view(window)), &options);
  char *description = ember_listing_text_describe_row(text, row);

  ember_listing_text_free(text);
  return description;
}

#define assert_row(window, row, expected)                                                          \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *text_ = describe_row((window), (row));                                        \
    g_assert_cmpstr(text_, ==, (expected));                                                        \
  }                                                                                                \
  G_STMT_END

static void
test_source(void)
{
  GtkWindow *window = open_view(EMBER_TYPE_SOURCE_VIEW, found_profile);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(get_listing_view(window)));

  ember_assert_contains(get_text(window), "work(mix(i));");
  g_assert_cmpstr(
      gtk_source_language_get_id(gtk_source_buffer_get_language(GTK_SOURCE_BUFFER(buffer))), ==,
      "c");
  assert_row(window, 0, NULL);
  assert_row(window, 2, "Inclusive 10 Ir, self 10 Ir\n↷ to line 4, taken 8 of 9");
  assert_row(window, 3, "Inclusive 70 Ir, self 9 Ir\n→ work<&> · 9 calls");
  g_assert_cmpuint(ember_listing_view_get_listing(get_listing_view(window))->arrows->len, ==, 1);
  g_assert_cmpuint(get_cursor(window).line, ==, 4);

  ember_document_set_second_event(ember_harness_get_document(window), "Dr");
  ember_harness_wait();
  assert_row(window, 3, "Inclusive 70 Ir, self 9 Ir\nInclusive 39 Dr\n→ work<&> · 9 calls");
  ember_harness_screenshot(window, "source-two-events");
  ember_harness_close(window);
}

static void
test_hot_lines_lead_through_inlined_files(void)
{
  GtkWindow *window = open_view(EMBER_TYPE_SOURCE_VIEW, found_profile);

  g_assert_true(ember_harness_shows_text(window, "main.c and 1 more file"));
  g_assert_true(ember_harness_shows_text(window, "Hot spot 1 of 4"));
  ember_harness_press_key(get_view(window), GDK_KEY_n);
  ember_assert_contains(get_text(window), "#define mix");
  ember_harness_press_key(get_view(window), GDK_KEY_n);
  g_assert_cmpuint(get_cursor(window).line, ==, 3);
  ember_harness_press_key(get_view(window), GDK_KEY_p);
  g_assert_true(ember_harness_shows_text(window, "Hot spot 2 of 4"));
  ember_harness_activate(get_view(window), "source.file(uint32 0)");
  g_assert_cmpuint(get_cursor(window).line, ==, 4);
  ember_harness_close(window);
}

static void
test_following(void)
{
  GtkWindow *window = open_view(EMBER_TYPE_SOURCE_VIEW, found_profile);

  ember_listing_view_go_to_row(get_listing_view(window), 2);
  ember_harness_press_key(get_listing_view(window), GDK_KEY_Return);
  g_assert_cmpuint(get_cursor(window).line, ==, 4);
  ember_harness_press_key(get_listing_view(window), GDK_KEY_Return);
  g_assert_cmpstr(get_selected_name(window), ==, "work<&>");
  /* The file ends before this line, and its cost still shows. */
  g_assert_cmpuint(get_cursor(window).line, ==, 9);
  ember_harness_close(window);
}

static void
test_clicking_a_call(void)
{
  GtkWindow *window = open_view(EMBER_TYPE_SOURCE_VIEW, found_profile);
  GtkTextView *listing_view = GTK_TEXT_VIEW(get_listing_view(window));
  GdkRectangle word;
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line_offset(gtk_text_view_get_buffer(listing_view), &iter, 3, 9);
  gtk_text_view_get_iter_location(listing_view, &iter, &word);
  gtk_text_view_buffer_to_window_coords(listing_view, GTK_TEXT_WINDOW_WIDGET, word.x, word.y,
                                        &word.x, &word.y);
  for (int below = 0; below <= 1; below++) {
    g_assert_cmpstr(get_selected_name(window), ==, "main");
    g_signal_emit_by_name(ember_harness_get_controller(listing_view, GTK_TYPE_GESTURE_CLICK),
                          "pressed", 1, (double) word.x, word.y + (below + 0.6) * word.height);
    ember_harness_wait();
  }
  g_assert_cmpstr(get_selected_name(window), ==, "work<&>");
  ember_harness_close(window);
}

static void
test_row_menu(void)
{
  GtkWindow *window = open_view(EMBER_TYPE_SOURCE_VIEW, found_profile);

  ember_harness_press_key(get_listing_view(window), GDK_KEY_Menu);
  g_assert_true(ember_harness_shows_text(window, "Go to work<&>"));
  gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_last_child(get_view(window))));
  ember_harness_wait();
  ember_harness_close(window);
}

static void
test_missing_source_is_located(void)
{
  GtkWindow *window = open_view(EMBER_TYPE_SOURCE_VIEW, lost_profile);

  g_assert_true(ember_harness_shows_text(window, "/ci/job/src/main.c was not found"));
  assert_row(window, 2, "Inclusive 70 Ir, self 9 Ir\n→ work<&> · 9 calls");
  ember_harness_screenshot(window, "source-missing");

  ember_code_view_locate(get_view(window), located_main);
  ember_harness_wait();
  g_assert_false(ember_harness_shows_text(window, "was not found"));
  g_assert_cmpuint(get_cursor(window).line, ==, 4);
  ember_harness_activate(get_view(window), "source.file(uint32 1)");
  ember_assert_contains(get_text(window), "#define mix");
  ember_harness_close(window);
}

static void
test_newer_source(void)
{
  const char *path = ember_harness_write("checkout/old.out", graph);
  GtkWindow *window;

  g_assert_no_errno(utime(path, &(struct utimbuf){ 1, 1 }));
  window = open_view(EMBER_TYPE_SOURCE_VIEW, path);
  g_assert_true(ember_harness_shows_text(window, "newer than the profile"));
  ember_harness_screenshot(window, "source-newer");
  ember_harness_close(window);
}

static const char *
write_variant(const char *name, const char *old, const char *new)
{
  g_autoptr(GString) text = g_string_new(graph);

  g_string_replace(text, old, new, 0);
  return ember_harness_write(name, text->str);
}

static GtkWindow *
compare(const char *const *base, const char *const *candidates)
{
  GtkWindow *window = ember_harness_host(g_object_new(EMBER_TYPE_SOURCE_VIEW, NULL), NULL);

  ember_document_open_runs(ember_harness_get_document(window), base, candidates);
  ember_harness_wait();
  ember_harness_select(window, "main");
  return window;
}

static void
test_change_by_line(void)
{
  const char *slow = write_variant("checkout/slow.out", "0x18 3 10", "0x18 3 40");
  const char *slower = write_variant("checkout/slower.out", "0x18 3 10", "0x18 3 60");
  GtkWindow *window = compare((const char *const[]){ found_profile, NULL },
                              (const char *const[]){ slow, slower, NULL });

  assert_row(
      window, 2,
      "Inclusive 50 Ir, self 50 Ir\nBaseline 10 Ir, change +40 Ir\n↷ to line 4, taken 16 of 18");
  assert_row(window, 1, "Inclusive 1 Ir, self 1 Ir\nBaseline 1 Ir, change 0 Ir");
  ember_harness_screenshot(window, "source-compared");
  ember_harness_close(window);
}

static void
test_another_file_is_not_compared(void)
{
  const char *moved_lines = write_variant("checkout/moved.out", "0x10 2 1", "0x10 1 1");
  const char *edited;

  ember_harness_write("old/src/main.c", "another text\n");
  edited = ember_harness_write("old/callgrind.out", graph);
  for (guint i = 0; i < 2; i++) {
    GtkWindow *window;

    /* The file was edited between the two runs. */
    if (i == 0)
      g_assert_no_errno(utime(moved_lines, &(struct utimbuf){ 1, 1 }));
    window = compare((const char *const[]){ i == 0 ? moved_lines : edited, NULL },
                     (const char *const[]){ found_profile, NULL });
    g_assert_true(ember_harness_shows_text(window, "not the same in the baseline"));
    ember_harness_screenshot(window, "source-not-compared");
    assert_row(window, 1, "Inclusive 1 Ir, self 1 Ir");
    ember_harness_close(window);
  }
}

static void
test_long_file(void)
{
  g_autoptr(GString) text = g_string_new(NULL);
  GtkWindow *window;

  for (int line = 1; line <= 50000; line++)
    g_string_append_printf(text, "int line_%d;\n", line);
  ember_harness_write("long/long.c", text->str);
  window = open_view(
      EMBER_TYPE_SOURCE_VIEW,
      ember_harness_write("long/out", "events: Ir\nfl=long.c\nfn=main\n100 1\n40000 5\n"));
  ember_assert_contains(get_text(window), "line_40000;");
  g_assert_cmpuint(ember_listing_view_get_listing(get_listing_view(window))->rows->len, <, 1000);
  g_assert_cmpuint(get_cursor(window).line, ==, 40000);
  EMBER_HARNESS_WAIT_FOR(is_cursor_in_sight(window));
  ember_harness_activate(get_view(window), "code.next-hot");
  g_assert_cmpuint(get_cursor(window).line, ==, 100);
  EMBER_HARNESS_WAIT_FOR(is_cursor_in_sight(window));
  ember_harness_close(window);
}

static int
measure_gutter(const char *costs)
{
  g_autofree char *text = g_strconcat("events: Time_(10ns)\nfl=none.c\nfn=main\n", costs, NULL);
  GtkWindow *window = open_view(EMBER_TYPE_SOURCE_VIEW, ember_harness_write("times.out", text));
  int width;

  g_object_set(ember_document_get_display(ember_harness_get_document(window)), "percent", FALSE,
               NULL);
  ember_harness_wait();
  width = gtk_widget_get_width(
      gtk_text_view_get_gutter(GTK_TEXT_VIEW(get_listing_view(window)), GTK_TEXT_WINDOW_LEFT));
  ember_harness_close(window);
  return width;
}

static void
fail_in_paint(GtkAdjustment *adjustment)
{
  g_test_fail_printf("The text was laid out while it was painted");
}

/* In both runs main calls on line 3, and perf says line 4. */
static void
test_rebuild_shows_no_false_change(void)
{
  const char *source = ember_harness_write(
      "checkout/app.s",
      ".file 1 \"src/main.c\"\n.type main, %function\n"
      "main: .loc 1 3\nnop\nnop\nnop\nnop\n.loc 1 4\nnop\n.size main, . - main\n");
  const char *program = ember_harness_write("checkout/real-app", "");
  g_autofree char *text =
      g_strdup_printf("app 7 1.0: 1 cycles:\n\t500000 work (%s)\n\t400004 main (%s)\n  %s:4\n\n",
                      program, program, located_main);
  const char *const compile[] = {
    "cc", "-g",    "-nostdlib", "-static", "-Wl,-Ttext=0x400000,-e,0x400000,--build-id=none",
    "-o", program, source,      NULL
  };
  int status = -1;

  g_spawn_sync(NULL, (GStrv) compile, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status,
               NULL);
  g_assert_cmpint(status, ==, 0);

  const char *before = ember_harness_write("checkout/before.perf", text);
  const char *after = ember_harness_write("checkout/after.perf", text);
  GtkWindow *window;

  window = compare((const char *const[]){ before, NULL }, (const char *const[]){ after, NULL });
  ember_assert_contains(get_text(window), "work(mix(i));");
  assert_row(window, 2,
             "Inclusive 1 cycles, self 0 cycles\nBaseline 1 cycles, change 0 cycles\n→ work");
  ember_harness_close(window);

  g_assert_no_errno(utime(before, &(struct utimbuf){ 1, 1 }));
  window = compare((const char *const[]){ before, NULL }, (const char *const[]){ after, NULL });
  assert_row(window, 2, NULL);
  assert_row(window, 3,
             "Inclusive 1 cycles, self 0 cycles\nBaseline 1 cycles, change 0 cycles\n→ work");
  ember_harness_close(window);
}

/* GTK can draw a frame straight after a job's result, with no idle time between. */
static void
test_frame_right_after_new_rows(void)
{
  g_autofree char *lines = g_strnfill(200, '\n');
  g_autoptr(EmberObjdump) tool = ember_objdump_new();
  GtkWindow *window;
  EmberCodeRequest *request;
  EmberCodeResult *result;
  GdkFrameClock *clock;
  GtkAdjustment *adjustment;

  ember_harness_write("early/a.c", lines);
  window =
      open_view(EMBER_TYPE_SOURCE_VIEW,
                ember_harness_write("early/out",
                                    "events: Ir\nfl=a.c\nfn=main\n1 10\ncfn=work\ncalls=1 1\n2 20\n"
                                    "fn=work\n3 20\nfn=other\n4 70\n"));
  clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
  adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(get_listing_view(window)));
  request = ember_code_request_new(ember_harness_get_document(window), tool, ember_settings_get());
  request->function = ember_test_find_function(request->snapshots->snapshot->profile, "work");
  result = ember_code_read_source(request, NULL, NULL);

  ember_listing_view_set_listing(get_listing_view(window), g_steal_pointer(&result->listing),
                                 ember_harness_get_document(window));
  /* A frame clock repeats this phase while widgets ask for it. */
  for (int round = 0; round < 4; round++)
    g_signal_emit_by_name(clock, "layout");
  g_signal_connect(adjustment, "changed", G_CALLBACK(fail_in_paint), NULL);
  g_signal_emit_by_name(clock, "paint");
  g_signal_handlers_disconnect_by_func(adjustment, fail_in_paint, NULL);

  ember_code_result_free(result);
  ember_code_request_free(request);
  ember_harness_close(window);
}

/* Two lines of 600 ms need the room that one does, though their sum is a short text in seconds. */
static void
test_gutter_fits_each_figure(void)
{
  const int one = measure_gutter("1 60000000\n");

  g_assert_cmpint(measure_gutter("1 60000000\n2 60000000\n"), ==, one);
}

static void
test_editor(void)
{
  g_autofree char *log = g_strconcat(found_profile, ".log", NULL);
  g_autofree char *command = g_strdup_printf(
      "sh -c 'printf %%s \"$1\" >\"$0.new\"; mv \"$0.new\" \"$0\"' %s %%f:%%l", log);
  g_autofree char *expected = g_strconcat(located_main, ":4", NULL);
  g_autofree char *arguments = NULL;
  GtkWindow *window = open_view(EMBER_TYPE_SOURCE_VIEW, found_profile);

  g_settings_set_string(ember_settings_get(), "editor-command", command);
  ember_harness_press_key(get_view(window), GDK_KEY_e);
  EMBER_HARNESS_WAIT_FOR(g_file_get_contents(log, &arguments, NULL, NULL));
  g_assert_cmpstr(arguments, ==, expected);
  ember_harness_close(window);
}

static void
test_preferences(void)
{
  GtkWindow *window = open_view(EMBER_TYPE_SOURCE_VIEW, lost_profile);
  g_autofree char *checkout = g_path_get_dirname(located_app);
  g_autofree char *map = g_strconcat("/ci/job=", checkout, NULL);
  GtkWidget *page = g_object_new(EMBER_TYPE_SOURCE_PREFERENCES, NULL);
  GtkWindow *dialog = g_object_new(GTK_TYPE_WINDOW, "child", page, "default-width", 600,
                                   "default-height", 600, NULL);
  GtkEditable *entry = ember_harness_find(page, ADW_TYPE_ENTRY_ROW, NULL);

  gtk_window_present(dialog);
  gtk_editable_set_text(entry, "no sign");
  g_signal_emit_by_name(entry, "apply");
  g_assert_true(gtk_widget_has_css_class(GTK_WIDGET(entry), "error"));
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(page, "“no sign” is not a path map"));
  ember_harness_screenshot(dialog, "source-preferences-bad-map");
  gtk_editable_set_text(entry, map);
  g_signal_emit_by_name(entry, "apply");
  ember_add_source_folder("/home/user/<src> & more");
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(page, "<src> & more"));
  g_assert_false(ember_harness_shows_text(page, "is not a path map"));
  ember_assert_contains(get_text(window), "work(mix(i));");
  ember_harness_screenshot(dialog, "source-preferences");

  gtk_widget_activate_action(page, "sources.remove", "(ss)", "path-maps", map);
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(window, "was not found"));
  gtk_window_destroy(dialog);
  ember_harness_close(window);
}

static void
test_machine_code(void)
{
  GtkWindow *window;

  ember_harness_fake_tool("OBJDUMP", objdump);
  window = open_view(EMBER_TYPE_MACHINE_CODE_VIEW, found_profile);
  g_assert_true(
      g_regex_match_simple("add +%eax,%eax +mix.h:1  #define mix", get_text(window), 0, 0));
  assert_row(window, 3, "Inclusive 10 Ir, self 10 Ir\n↷ to 0x13, taken 8 of 9");
  g_assert_cmphex(get_cursor(window).address, ==, 0x13);

  ember_harness_activate(get_view(window), "code.next-hot");
  ember_harness_activate(get_view(window), "code.intel-syntax");
  ember_harness_activate(get_view(window), "code.show-instruction-bytes");
  g_assert_true(g_regex_match_simple("01 c0 +add +eax,eax", get_text(window), 0, 0));
  g_assert_cmphex(get_cursor(window).address, ==, 0x11);
  ember_harness_close(window);
  g_unsetenv("OBJDUMP");
}

static void
test_newer_binary_is_located(void)
{
  const char *profile = ember_harness_write("checkout/older.out", graph);
  g_autofree char *any_program = g_find_program_in_path("true");
  GtkWindow *window;

  g_assert_no_errno(utime(profile, &(struct utimbuf){ 1, 1 }));
  ember_harness_fake_tool("OBJDUMP", objdump);
  window = open_view(EMBER_TYPE_MACHINE_CODE_VIEW, profile);
  g_assert_true(ember_harness_shows_text(window, "is not the build that was profiled"));
  ember_code_view_locate(get_view(window), any_program);
  ember_harness_wait();
  ember_assert_contains(get_text(window), "push");
  ember_harness_close(window);
  g_unsetenv("OBJDUMP");
}

static void
test_objdump_is_not_asked_twice(void)
{
  const char *log = ember_harness_write("objdump.log", "");
  g_autofree char *counting = g_strdup_printf("printf x >>'%s'\n%s", log, objdump);
  GtkWindow *window;

  ember_harness_fake_tool("OBJDUMP", counting);
  window = open_view(EMBER_TYPE_MACHINE_CODE_VIEW, found_profile);
  ember_harness_select(window, "work<&>");
  ember_assert_file(log, "xx");
  ember_harness_select(window, "main");
  ember_document_set_event(ember_harness_get_document(window), "Dr");
  ember_harness_wait();
  /* Only the call costs any of this event. */
  ember_assert_contains(get_text(window), "push");
  ember_assert_file(log, "xx");

  g_assert_no_errno(
      utime(ember_harness_write("checkout/app", "another binary"), &(struct utimbuf){ 1, 1 }));
  ember_harness_activate(get_view(window), "code.show-instruction-bytes");
  ember_assert_file(log, "xxx");
  ember_document_reload(ember_harness_get_document(window));
  ember_harness_wait();
  ember_assert_file(log, "xxxx");
  ember_harness_close(window);
  write_files();
  g_unsetenv("OBJDUMP");
}

static void
check_costs_without_text(const char *message)
{
  GtkWindow *window = open_view(EMBER_TYPE_MACHINE_CODE_VIEW, found_profile);

  g_assert_true(ember_harness_shows_text(window, message));
  assert_row(window, 2, "Inclusive 70 Ir, self 9 Ir\n→ work<&> · 9 calls");
  ember_harness_screenshot(window, "machine-code-failed");
  ember_harness_close(window);
}

static void
test_broken_objdump(void)
{
  ember_harness_break_tool("OBJDUMP", check_costs_without_text);
}

static void
test_missing_binary_is_located(void)
{
  GtkWindow *window;

  ember_harness_fake_tool("OBJDUMP", objdump);
  window = open_view(EMBER_TYPE_MACHINE_CODE_VIEW, lost_profile);
  g_assert_true(ember_harness_shows_text(window, "/ci/job/app was not found"));
  ember_code_view_locate(get_view(window), located_app);
  ember_harness_wait();
  ember_assert_contains(get_text(window), "push");
  ember_harness_close(window);
  g_unsetenv("OBJDUMP");
}

static gboolean
has_rows(GtkWindow *window)
{
  return ember_listing_view_get_listing(get_listing_view(window)) != NULL;
}

static void
test_costs_do_not_wait_for_objdump(void)
{
  GtkWindow *window = ember_harness_host(g_object_new(EMBER_TYPE_MACHINE_CODE_VIEW, NULL), NULL);

  ember_harness_fake_tool("OBJDUMP", "exec sleep 600");
  g_setenv("EMBERSCOPE_TOOL_TIMEOUT", "600", TRUE);
  ember_document_open(ember_harness_get_document(window),
                      (const char *const[]){ found_profile, NULL });
  EMBER_HARNESS_WAIT_FOR(has_rows(window));
  g_assert_true(ember_view_is_running(get_view(window)));
  /* This waits for the job, so it only returns if closing ends objdump. */
  ember_harness_close(window);
  ember_harness_wait();
  g_unsetenv("EMBERSCOPE_TOOL_TIMEOUT");
  g_unsetenv("OBJDUMP");
}

static void
test_empty_states(void)
{
  const char *path = ember_harness_write("stacks.folded", "main;work 3\n");
  GtkWindow *window = open_view(EMBER_TYPE_SOURCE_VIEW, path);

  g_assert_cmpstr(ember_view_get_empty_title(get_view(window)), ==,
                  "No Source Lines in This Profile");
  ember_harness_close(window);
  window = open_view(EMBER_TYPE_MACHINE_CODE_VIEW, path);
  g_assert_true(ember_harness_shows_text(window, "perf record"));
  ember_harness_screenshot(window, "machine-code-empty");

  ember_document_open(ember_harness_get_document(window),
                      (const char *const[]){ lost_profile, NULL });
  ember_harness_wait();
  g_assert_null(ember_view_get_empty_title(get_view(window)));
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  write_files();
  g_test_add_func("/source/lines", test_source);
  g_test_add_func("/source/hot-lines-lead-through-inlined-files",
                  test_hot_lines_lead_through_inlined_files);
  g_test_add_func("/source/following", test_following);
  g_test_add_func("/source/clicking-a-call", test_clicking_a_call);
  g_test_add_func("/source/row-menu", test_row_menu);
  g_test_add_func("/source/missing-source-is-located", test_missing_source_is_located);
  g_test_add_func("/source/newer-source", test_newer_source);
  g_test_add_func("/machine-code/newer-binary-is-located", test_newer_binary_is_located);
  g_test_add_func("/source/change-by-line", test_change_by_line);
  g_test_add_func("/source/another-file-is-not-compared", test_another_file_is_not_compared);
  g_test_add_func("/source/frame-right-after-new-rows", test_frame_right_after_new_rows);
  g_test_add_func("/source/rebuild-shows-no-false-change", test_rebuild_shows_no_false_change);
  g_test_add_func("/source/long-file", test_long_file);
  g_test_add_func("/source/gutter-fits-each-figure", test_gutter_fits_each_figure);
  g_test_add_func("/source/editor", test_editor);
  g_test_add_func("/source/preferences", test_preferences);
  g_test_add_func("/machine-code/instructions", test_machine_code);
  g_test_add_func("/machine-code/objdump-is-not-asked-twice", test_objdump_is_not_asked_twice);
  g_test_add_func("/machine-code/broken-objdump", test_broken_objdump);
  g_test_add_func("/machine-code/missing-binary-is-located", test_missing_binary_is_located);
  g_test_add_func("/machine-code/costs-do-not-wait-for-objdump",
                  test_costs_do_not_wait_for_objdump);
  g_test_add_func("/code-views/empty-states", test_empty_states);
  return ember_harness_run();
}
