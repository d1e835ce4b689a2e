/* Saving an analysis, the notes in it, and carrying on with the last one. */
#include "ember-call-tree-view.h"
#include "ember-flame-harness.h"
#include "ember-keys.h"
#include "ember-listing-view.h"
#include "ember-machine-code-view.h"
#include "ember-note-editor.h"
#include "ember-notes-pane.h"
#include "ember-source-view.h"
#include "ember-timeline-chart.h"
#include "ember-timeline-view.h"
#include "ember-tool-harness.h"
#include "ember-view-split.h"
#include "ember-window-private.h"
#include "ember-window-test.h"

#include <glib/gstdio.h>

static const char stacks[] = "main;parse;lex 30\n"
                             "main;parse;grow 10\n"
                             "main;draw;fill 25\n"
                             "main;draw;grow 15\n"
                             "idle 20\n";

static const char graph[] = "cmd: /ci/app --token=hunter2\n"
                            "positions: instr line\n"
                            "events: Ir\n"
                            "ob=/ci/app\n"
                            "fl=/ci/src/main.c\n"
                            "fn=main\n"
                            "0x10 1 10\n"
                            "cfn=work\n"
                            "calls=1 0x40 2\n"
                            "0x11 1 60\n"
                            "cfn=rest\n"
                            "calls=1 0x50 3\n"
                            "0x11 1 30\n"
                            "fn=work\n"
                            "0x40 2 60\n"
                            "fn=rest\n"
                            "0x50 3 30\n";

/* In microseconds. */
static const char trace[] = "[{\"name\":\"load\",\"ph\":\"X\",\"ts\":0,\"dur\":4000,\"tid\":1},"
                            "{\"name\":\"draw\",\"ph\":\"X\",\"ts\":4000,\"dur\":6000,\"tid\":1}]";

static EmberNotebook *
get_notebook(GtkWindow *window)
{
  return ember_document_get_notebook(ember_harness_get_document(window));
}

static const char *
get_selected(GtkWindow *window)
{
  EmberDocument *document = ember_harness_get_document(window);

  return ember_document_get_function_name(
      document, ember_selection_get_function(ember_document_get_selection(document)));
}

static const char *
get_note(GtkWindow *window, const char *function)
{
  return ember_notebook_get_function_text(
      get_notebook(window),
      ember_test_find_function(ember_document_get_profile(ember_harness_get_document(window)),
                               function));
}

/* Answers the message dialog that is open as its buttons do. */
static void
answer(const char *response)
{
  g_autoptr(GtkWindow) dialog = g_object_ref(ember_find_window(ADW_TYPE_MESSAGE_DIALOG));

  adw_message_dialog_response(ADW_MESSAGE_DIALOG(dialog), response);
  gtk_window_destroy(dialog);
  ember_harness_wait();
}

static void
write_note(GtkWindow *window, const char *action, const char *text)
{
  ember_harness_activate(window, action);
  gtk_text_buffer_set_text(
      gtk_text_view_get_buffer(
          ember_harness_find(ember_find_window(EMBER_TYPE_NOTE_EDITOR), GTK_TYPE_TEXT_VIEW, NULL)),
      text, -1);
  answer("apply");
}

static void
switch_on(const char *id)
{
  gtk_switch_set_active(
      ember_harness_find(ember_find_window(EMBER_TYPE_SAVE_DIALOG), GTK_TYPE_SWITCH, id), TRUE);
}

/* Gives the dialog that is open a new file, and returns its path. */
static const char *
choose_name(const char *name)
{
  const char *path = ember_harness_write(name, "");

  ember_save_dialog_accept(ember_find_window(EMBER_TYPE_SAVE_DIALOG), path);
  ember_harness_wait();
  return path;
}

static const char *
save_as(GtkWindow *window, const char *name)
{
  ember_harness_activate(window, "win.save-as");
  return choose_name(name);
}

static void
quit(void)
{
  g_action_group_activate_action(G_ACTION_GROUP(g_application_get_default()), "quit", NULL);
  ember_harness_wait();
}

/* The pixels of @widget. */
static GBytes *
photograph(gpointer widget)
{
  g_autoptr(GdkPaintable) paintable = gtk_widget_paintable_new(widget);
  GtkSnapshot *snapshot = gtk_snapshot_new();
  g_autoptr(GskRenderNode) node = NULL;
  g_autoptr(GdkTexture) texture = NULL;

  gdk_paintable_snapshot(paintable, snapshot, gtk_widget_get_width(widget),
                         gtk_widget_get_height(widget));
  node = gtk_snapshot_free_to_node(snapshot);
  texture = gsk_renderer_render_texture(gtk_native_get_renderer(gtk_widget_get_native(widget)),
                                        node, NULL);
  return gdk_texture_save_to_png_bytes(texture);
}

static const char *
get_listing(GtkWindow *window, GType view)
{
  return ember_listing_view_get_listing(ember_harness_find(ember_harness_show_view(window, view),
                                                           EMBER_TYPE_LISTING_VIEW, NULL))
      ->text->str;
}

static void
test_reopens_to_the_same_picture(void)
{
  const char *const files[] = {
    ember_harness_write("job/src/main.c",
                        "int main(void);\nvoid work(void) { spin(); }\nint rest;\n"),
    ember_harness_write("job/app", "a binary"),
    ember_harness_write("job/callgrind.out", graph),
  };
  const EmberViewLayout layout = { EMBER_SPLIT_BELOW, { "flame-graph", "source" }, 0.4 };
  g_autoptr(GBytes) before = NULL;
  g_autoptr(GBytes) after = NULL;
  GtkWindow *window;
  const char *path;

  ember_harness_fake_tool("OBJDUMP", "printf 'app:     file format elf64-x86-64\\n"
                                     "  10:\\t55\\tpush   rbp\\n  11:\\t90\\tnop\\n"
                                     "  40:\\t01 c0\\tadd    eax,eax\\n  50:\\tc3\\tret\\n'");
  window = ember_harness_open(files[2]);
  ember_view_split_set_layout(ember_harness_find(window, EMBER_TYPE_VIEW_SPLIT, NULL), &layout);
  ember_harness_wait();
  ember_flame_harness_click(ember_flame_harness_get_canvas(window), "main;work", 1);
  ember_flame_harness_click(ember_flame_harness_get_canvas(window), "main;work", 2);
  write_note(window, "win.note-selection", "Spins <here> & waits");
  gtk_window_set_focus(window, NULL);
  ember_harness_wait();
  before = photograph(ember_flame_harness_get_canvas(window));

  ember_harness_activate(window, "win.save");
  ember_assert_shown(ember_find_window(EMBER_TYPE_SAVE_DIALOG), "1 Note");
  ember_harness_screenshot(ember_find_window(EMBER_TYPE_SAVE_DIALOG), "save-dialog");
  switch_on("more_code");
  path = choose_name("whole.ember");
  ember_harness_screenshot(ember_find_window(ADW_TYPE_MESSAGE_DIALOG), "save-remarks");
  answer("close");
  quit();
  g_assert_null(ember_find_window(EMBER_TYPE_WINDOW));

  for (guint i = 0; i < G_N_ELEMENTS(files); i++)
    g_assert_no_errno(g_unlink(files[i]));
  ember_harness_fake_tool("OBJDUMP", NULL);
  /* This also forgets the settings, so that the layout can only come from the file. */
  ember_harness_close(ember_harness_open(NULL));

  window = ember_harness_open(path);
  gtk_window_set_focus(window, NULL);
  ember_harness_wait();
  ember_harness_screenshot(window, "saved-reopened");
  ember_assert_zoom(ember_flame_harness_get_canvas(window), "main;work");
  after = photograph(ember_flame_harness_get_canvas(window));
  g_assert_true(g_bytes_equal(before, after));
  g_assert_cmpstr(get_selected(window), ==, "work");
  ember_assert_shown(window, "Spins <here> & waits");
  ember_assert_not_shown(window, "hunter2");
  g_assert_false(ember_notebook_has_unsaved_notes(get_notebook(window)));
  ember_assert_contains(get_listing(window, EMBER_TYPE_SOURCE_VIEW), "spin();");
  ember_assert_contains(get_listing(window, EMBER_TYPE_MACHINE_CODE_VIEW), "eax,eax");
  ember_harness_close(window);
  g_unsetenv("OBJDUMP");
}

/* Every later version must open this file as it was saved. */
static void
test_first_version(void)
{
  g_autofree char *path = ember_test_get_path("ember/graph-1.ember");
  GtkWindow *window = ember_harness_open(path);

  ember_assert_zoom(ember_flame_harness_get_canvas(window), "main;work");
  g_assert_cmpstr(get_note(window, "work"), ==, "Spins <here> & waits");
  g_assert_cmpint(
      ember_view_split_get_layout(ember_harness_find(window, EMBER_TYPE_VIEW_SPLIT, NULL)).split,
      ==, EMBER_SPLIT_BELOW);
  ember_harness_close(window);
}

static void
test_what_goes_in(void)
{
  GtkWindow *window;
  const char *plain;
  const char *full;

  ember_harness_write("private/src/main.c", "secret\nsecret\nsecret\n");
  window = ember_open_text("private/callgrind.out", graph);
  plain = save_as(window, "plain.ember");
  ember_harness_activate(window, "win.save-as");
  switch_on("full_command");
  full = choose_name("full.ember");
  ember_harness_close(window);

  window = ember_harness_open(plain);
  ember_assert_not_shown(window, "hunter2");
  g_assert_false(
      ember_inputs_hold_code(ember_document_get_inputs(ember_harness_get_document(window))));
  ember_harness_close(window);

  /* Saving a file again takes nothing out of it. */
  window = ember_harness_open(full);
  ember_harness_select(window, "work");
  write_note(window, "win.note-selection", "Again");
  ember_harness_activate(window, "win.save");
  g_assert_null(ember_find_window(EMBER_TYPE_SAVE_DIALOG));
  ember_harness_close(window);
  window = ember_harness_open(full);
  ember_assert_shown(window, "hunter2");
  g_assert_cmpstr(get_note(window, "work"), ==, "Again");
  ember_harness_close(window);
}

/* Also of views that were not looked at between two saves. */
static void
test_views_keep_their_state(void)
{
  GtkWindow *window = ember_open_text("views.folded", stacks);
  g_autoptr(GBytes) before = NULL;
  g_autoptr(GBytes) after = NULL;
  const char *path;
  gpointer tree;

  ember_harness_activate(ember_flame_harness_get_canvas(window), "flame.direction::bottom-up");
  ember_harness_activate(ember_flame_harness_get_canvas(window), "flame.flame-upward");
  ember_flame_harness_click(ember_flame_harness_get_canvas(window), "grow", 1);
  ember_flame_harness_click(ember_flame_harness_get_canvas(window), "grow", 2);
  ember_flame_harness_turn_wheel(ember_flame_harness_get_canvas(window), 300, 20, -3);
  gtk_window_set_focus(window, NULL);
  ember_harness_wait();
  before = photograph(ember_flame_harness_get_canvas(window));
  tree = ember_harness_show_view(window, EMBER_TYPE_CALL_TREE_VIEW);
  ember_harness_activate(tree, "tree.collapse-all");
  ember_harness_activate(tree, "tree.reveal");
  path = save_as(window, "views.ember");
  ember_harness_close(window);

  window = ember_harness_open(path);
  ember_harness_activate(window, "win.save");
  ember_harness_close(window);

  window = ember_harness_open(path);
  tree = ember_harness_find(window, EMBER_TYPE_CALL_TREE_VIEW, NULL);
  g_assert_true(gtk_widget_get_mapped(tree));
  /* main, parse, draw and idle, with the two rows of one branch. */
  g_assert_cmpuint(ember_table_get_length(ember_harness_find(tree, EMBER_TYPE_TABLE, NULL)), ==, 6);
  ember_harness_show_view(window, EMBER_TYPE_FLAME_VIEW);
  gtk_window_set_focus(window, NULL);
  ember_harness_wait();
  after = photograph(ember_flame_harness_get_canvas(window));
  g_assert_true(g_bytes_equal(before, after));
  g_assert_false(g_settings_get_boolean(ember_settings_get(), "flame-upward"));
  ember_harness_close(window);
}

static void
test_a_file_leaves_the_settings_alone(void)
{
  const char *const own[] = { "Mine = 2 Ir", NULL };
  GtkWindow *window = ember_open_text("settings/callgrind.out", graph);
  g_auto(GStrv) stored = NULL;
  const EmberAnalysis *analysis;
  const char *path;

  g_object_set(ember_harness_get_document(window), "definitions",
               (const char *[]){ "Theirs = 3 Ir", NULL }, "my-code-only", TRUE, NULL);
  ember_harness_wait();
  path = save_as(window, "settings.ember");
  ember_harness_close(window);

  g_settings_set_strv(ember_settings_get(), "definitions", own);
  window = ember_harness_open(path);
  analysis = ember_document_get_analysis(ember_harness_get_document(window));
  g_assert_true(analysis->my_code.enabled);
  g_assert_cmpuint(g_strv_length(analysis->definitions), ==, 2);
  stored = g_settings_get_strv(ember_settings_get(), "definitions");
  g_assert_true(g_strv_equal((const char *const *) stored, own));
  g_assert_false(g_settings_get_boolean(ember_settings_get(), "my-code-only"));
  ember_harness_close(window);
}

static void
test_notes_by_keyboard(void)
{
  GtkWindow *window = ember_open_text("keys.folded", stacks);
  gpointer pane = ember_harness_find(window, EMBER_TYPE_NOTES_PANE, NULL);

  ember_assert_not_shown(pane, "Notes");
  ember_harness_select(window, "fill");
  ember_keys_give_focus(window);
  ember_keys_press("ctrl+m");
  ember_keys_give_focus(ember_find_window(EMBER_TYPE_NOTE_EDITOR));
  ember_keys_type("Too slow");
  ember_keys_press("ctrl+Return");
  g_assert_null(ember_find_window(EMBER_TYPE_NOTE_EDITOR));
  g_assert_cmpstr(get_note(window, "fill"), ==, "Too slow");
  g_assert_cmpstr(gtk_window_get_title(window), ==, "• keys.folded");
  ember_assert_shown(ember_find_table(window, EMBER_TYPE_FUNCTION_PANE), "fill, note");

  ember_harness_select(window, "lex");
  ember_keys_give_focus(window);
  gtk_widget_grab_focus(ember_harness_find(pane, GTK_TYPE_LIST_BOX_ROW, NULL));
  ember_keys_press("Return");
  g_assert_cmpstr(get_selected(window), ==, "fill");

  ember_keys_press("ctrl+s");
  g_assert_nonnull(ember_find_window(EMBER_TYPE_SAVE_DIALOG));
  choose_name("keys.ember");
  g_assert_cmpstr(gtk_window_get_title(window), ==, "keys.folded");

  ember_keys_give_focus(window);
  ember_keys_press("Tab Return");
  ember_harness_screenshot(ember_find_window(EMBER_TYPE_NOTE_EDITOR), "note-editor");
  answer("delete");
  g_assert_null(get_note(window, "fill"));
  g_assert_true(ember_notebook_has_unsaved_notes(get_notebook(window)));
  ember_assert_not_shown(pane, "Notes");
  ember_harness_close(window);
}

static void
test_note_on_a_range(void)
{
  GtkWindow *window = ember_open_text("range.json", trace);
  EmberDocument *document = ember_harness_get_document(window);
  EmberTimelineChart *chart = ember_harness_find(
      ember_harness_show_view(window, EMBER_TYPE_TIMELINE_VIEW), EMBER_TYPE_TIMELINE_CHART, NULL);
  const char *path;

  ember_harness_activate(window, "win.note-range");
  g_assert_null(ember_find_window(EMBER_TYPE_NOTE_EDITOR));
  ember_document_set_time_range(document, 3000000, 5000000);
  ember_harness_wait();
  write_note(window, "win.note-range", "The stall");
  ember_assert_shown(window, "Edit Note");
  ember_document_clear_filters(document);
  ember_time_axis_jump(ember_timeline_chart_get_axis(chart), (EmberTimeWindow){ 2e6, 6e6 });
  ember_harness_wait();
  path = save_as(window, "range.ember");
  ember_harness_close(window);

  window = ember_harness_open(path);
  document = ember_harness_get_document(window);
  chart = ember_harness_find(window, EMBER_TYPE_TIMELINE_CHART, NULL);
  g_assert_cmpfloat(ember_time_axis_get_shown(ember_timeline_chart_get_axis(chart)).from, ==, 2e6);
  g_assert_cmpfloat(ember_time_axis_get_shown(ember_timeline_chart_get_axis(chart)).to, ==, 6e6);
  ember_harness_screenshot(window, "note-range-unchosen");
  gtk_widget_activate(ember_harness_find(ember_harness_find(window, EMBER_TYPE_NOTES_PANE, NULL),
                                         GTK_TYPE_LIST_BOX_ROW, NULL));
  ember_harness_wait();
  ember_assert_self(ember_document_get_snapshot(document), "draw", 1000000);
  ember_harness_screenshot(window, "note-range");
  ember_harness_close(window);
}

static void
test_closing_asks(void)
{
  GtkWindow *window = ember_open_text("closing.folded", stacks);
  const char *path;

  /* A note that is being written counts too. */
  ember_harness_activate(window, "win.note-selection");
  quit();
  answer("cancel");
  write_note(window, "win.note-selection", "Keep me");
  quit();
  ember_harness_screenshot(ember_find_window(ADW_TYPE_MESSAGE_DIALOG), "save-question");
  answer("cancel");
  g_assert_true(ember_find_window(EMBER_TYPE_WINDOW) == window);

  /* No save may replace the profile itself. */
  gtk_window_close(window);
  answer("save");
  ember_save_dialog_accept(ember_find_window(EMBER_TYPE_SAVE_DIALOG),
                           ember_harness_write("closing.folded", stacks));
  ember_harness_wait();
  ember_assert_shown(ember_find_window(ADW_TYPE_MESSAGE_DIALOG), "Could Not Save");
  answer("close");
  g_assert_true(ember_notebook_has_unsaved_notes(get_notebook(window)));

  gtk_window_close(window);
  answer("save");
  path = choose_name("closing.ember");
  g_assert_null(ember_find_window(EMBER_TYPE_WINDOW));

  window = ember_harness_open(path);
  write_note(window, "win.note-selection", "Drop me");
  gtk_window_close(window);
  answer("discard");
  g_assert_null(ember_find_window(EMBER_TYPE_WINDOW));
  window = ember_harness_open(path);
  g_assert_cmpstr(get_note(window, get_selected(window)), ==, "Keep me");
  ember_harness_close(window);
}

static void
test_nothing_else_loses_notes(void)
{
  GtkWindow *window = ember_open_text("first.folded", stacks);
  const char *const next[] = { ember_harness_write("next.folded", "main;lex 5\n"), NULL };

  ember_harness_select(window, "lex");
  write_note(window, "win.note-selection", "Old");
  save_as(window, "first.ember");
  write_note(window, "win.note-selection", "New");

  ember_harness_write("first.folded", "other 1\n");
  ember_harness_activate(window, "win.reload");
  ember_assert_shown(window, "New");
  ember_harness_write("first.folded", stacks);
  ember_harness_activate(window, "win.reload");
  ember_window_use_files(EMBER_WINDOW(window), EMBER_USE_OPEN, next);
  ember_harness_wait();
  ember_harness_close(ember_find_other_window(window));
  ember_window_use_recording(window, next, TRUE);
  ember_harness_wait();
  g_assert_cmpuint(ember_document_count_runs(ember_harness_get_document(window)), ==, 2);
  g_assert_cmpstr(get_note(window, "lex"), ==, "New");
  g_assert_true(ember_notebook_has_unsaved_notes(get_notebook(window)));

  /* With other runs, the file is not replaced without a question. */
  ember_harness_activate(window, "win.save");
  ember_assert_shown(ember_find_window(EMBER_TYPE_SAVE_DIALOG), "2 Runs");
  ember_harness_close(window);
}

static void
assert_save_asks(GtkWindow *window)
{
  ember_harness_activate(window, "win.save");

  GtkWindow *dialog = ember_find_window(EMBER_TYPE_SAVE_DIALOG);

  g_assert_true(gtk_window_get_focus(dialog) == gtk_window_get_default_widget(dialog));
  gtk_window_destroy(dialog);
}

static void
test_other_content_is_not_replaced(void)
{
  GtkWindow *window = ember_open_text("current.folded", stacks);

  save_as(window, "before.ember");
  ember_harness_write("current.folded", "main;new 1\n");
  ember_harness_activate(window, "win.reload");
  assert_save_asks(window);

  save_as(window, "shared.ember");
  ember_harness_write("shared.ember", "what a colleague has saved since");
  assert_save_asks(window);
  ember_harness_close(window);
}

static GtkWindow *
carry_on(const char *title)
{
  GtkWindow *window = ember_harness_open(NULL);

  ember_assert_shown(window, "Carry On");
  ember_assert_shown(ember_harness_find(window, ADW_TYPE_ACTION_ROW, "carry_on_row"), title);
  ember_harness_screenshot(window, "carry-on");
  gtk_widget_activate(ember_harness_find(window, ADW_TYPE_ACTION_ROW, "carry_on_row"));
  ember_harness_wait();
  return window;
}

static void
test_carry_on(void)
{
  GtkWindow *window = ember_open_text("last.folded", stacks);
  g_autoptr(EmberFilter) filter =
      ember_filter_new_exact(EMBER_FILTER_DROP, EMBER_FIELD_NAME, "idle");
  const char *path;

  ember_document_add_filter(ember_harness_get_document(window), filter);
  ember_harness_wait();
  ember_flame_harness_click(ember_flame_harness_get_canvas(window), "main;draw", 1);
  ember_flame_harness_click(ember_flame_harness_get_canvas(window), "main;draw", 2);
  quit();

  window = carry_on("last.folded");
  ember_assert_total(ember_document_get_snapshot(ember_harness_get_document(window)), 80);
  ember_assert_zoom(ember_flame_harness_get_canvas(window), "main;draw");
  g_assert_cmpstr(get_selected(window), ==, "draw");

  /* What was done after the last save counts too. */
  write_note(window, "win.note-selection", "Here");
  path = save_as(window, "last.ember");
  ember_harness_activate(window, "win.clear-filters");
  quit();
  window = carry_on("last.ember");
  ember_assert_total(ember_document_get_snapshot(ember_harness_get_document(window)), 100);
  g_assert_cmpstr(get_note(window, "draw"), ==, "Here");
  quit();

  g_assert_no_errno(g_unlink(path));
  window = ember_harness_open(NULL);
  ember_assert_not_shown(window, "Carry On");
  ember_harness_close(window);
}

/* A window's state comes from a file, whoever wrote that. */
static void
test_strange_state(void)
{
  g_autoptr(GVariant) state = g_variant_ref_sink(g_variant_new_parsed(
      "{'layout': <('below', 'flame-graph', 'call-tree', 1.0)>, 'detail': <'none'>,"
      " 'selected': <('gone', '', '', uint32 0, uint32 0)>, 'search': <5>,"
      " 'first-half': <{'flame-graph': <{'direction': <'around'>,"
      "   'options': <{'flame-order': <'none'>, 'editor-command': <'rm'>}>,"
      "   'panels': <[{'zoomed': <@a(sssuu) []>, 'camera': <(-1.0, 1e300, -1e300, -1e308)>}]>}>}>,"
      " 'second-half': <{'call-tree': <{'selected': <@a(sssuu) []>,"
      "   'open': <[(uint32 0, ('main', '', '', uint32 0, uint32 0)), (9, ('', '', '', 0, "
      "0))]>}>}>}"));
  GtkWindow *window = ember_harness_open(NULL);
  g_autoptr(EmberAnalysis) analysis = ember_analysis_new();
  g_autofree char *editor = NULL;

  ember_analysis_add_run(analysis,
                         (const char *[]){ ember_harness_write("strange.folded", stacks), NULL },
                         EMBER_SIDE_CANDIDATE);
  ember_document_carry_on(ember_harness_get_document(window), analysis, state);
  ember_harness_wait();
  ember_assert_share(ember_flame_harness_get_canvas(window), "main", 0.8);
  editor = g_settings_get_string(ember_settings_get(), "editor-command");
  g_assert_cmpstr(editor, !=, "rm");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/saving/reopens-to-the-same-picture", test_reopens_to_the_same_picture);
  g_test_add_func("/saving/first-version", test_first_version);
  g_test_add_func("/saving/what-goes-in", test_what_goes_in);
  g_test_add_func("/saving/views-keep-their-state", test_views_keep_their_state);
  g_test_add_func("/saving/a-file-leaves-the-settings-alone",
                  test_a_file_leaves_the_settings_alone);
  g_test_add_func("/saving/strange-state", test_strange_state);
  g_test_add_func("/saving/other-content-is-not-replaced", test_other_content_is_not_replaced);
  g_test_add_func("/saving/carry-on", test_carry_on);
  g_test_add_func("/notes/by-keyboard", test_notes_by_keyboard);
  g_test_add_func("/notes/on-a-range", test_note_on_a_range);
  g_test_add_func("/notes/closing-asks", test_closing_asks);
  g_test_add_func("/notes/nothing-else-loses-them", test_nothing_else_loses_notes);
  return ember_harness_run();
}
