#include "ember-harness.h"
#include "ember-menus.h"
#include "ember-source-paths.h"
#include "ember-source-preferences.h"
#include "ember-symbols-view.h"
#include "ember-test.h"

#define BUILD_ID "0123456789abcdef"

/* A samply profile without names: 3 samples in a program, and 1 in a library. */
static GtkWindow *
open_profile(void)
{
  char json[] =
      "{'meta': {'preprocessedProfileVersion': 70}, 'libs': ["
      "  {'path': '/opt/shop/lib/lib<b>&.so', 'codeId': 'aabbccdd'},"
      "  {'path': '/opt/shop/bin/till', 'codeId': '" BUILD_ID "'}],"
      " 'shared': {'stringArray': ['0x10', '0x1000'], 'stackTable': {'frame': [0, 1]},"
      "  'frameTable': {'func': [0, 1], 'lib': [0, 1], 'address': [16, 4096]},"
      "  'funcTable': {'name': [0, 1]}}, 'threads': [{'samples': {'stack': [0, 1, 1, 1]}}]}";

  return ember_harness_open(ember_harness_write("run.json", g_strdelimit(json, "'", '"')));
}

/* Its code begins 4096 bytes after its first segment. */
static const char *
build_program(void)
{
  const char *source = ember_harness_write("till.s", ".type ring_up, %function\nring_up: nop\n");
  const char *program = ember_harness_write("renamed", "");
  const char *layout = "-Wl,-z,separate-code,-z,max-page-size=4096,-e,0,--build-id=0x" BUILD_ID;
  const char *const command[] = {
    "cc", "-nostdlib", "-static", layout, "-o", program, source, NULL
  };
  int status = -1;

  g_spawn_sync(NULL, (GStrv) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status,
               NULL);
  g_assert_cmpint(status, ==, 0);
  return program;
}

static GtkWindow *
find_dialog(GtkWindow *parent)
{
  g_autoptr(GList) windows = gtk_window_list_toplevels();

  for (const GList *window = windows; window != NULL; window = window->next) {
    if (gtk_window_get_transient_for(window->data) == parent)
      return window->data;
  }
  g_assert_not_reached();
}

static void
assert_first_row(GtkWindow *dialog, const char *name, const char *share)
{
  GtkListBoxRow *row =
      gtk_list_box_get_row_at_index(ember_harness_find(dialog, GTK_TYPE_LIST_BOX, "objects"), 0);

  g_assert_true(ember_harness_shows_text(row, name));
  g_assert_true(ember_harness_shows_text(row, share));
  g_assert_true(ember_harness_shows_text(row, "Not found"));
}

static void
test_missing_object_is_located(void)
{
  GtkWindow *window = open_profile();
  EmberDocument *document = ember_harness_get_document(window);
  GtkWindow *dialog;

  g_assert_true(ember_harness_shows_text(window, "without symbols, above all in till"));
  g_assert_false(ember_harness_shows_text(window, "frames that have no name"));
  ember_harness_screenshot(window, "symbols-banner");
  ember_harness_activate(window, "win.symbols");
  dialog = find_dialog(window);
  assert_first_row(dialog, "till", "75");
  ember_harness_screenshot(dialog, "symbols");

  ember_add_symbol_path(build_program());
  ember_harness_wait();
  ember_assert_self(ember_document_get_snapshot(document), "ring_up", 3);
  assert_first_row(dialog, "lib<b>&.so", "25");
  gtk_window_destroy(dialog);

  ember_source_preferences_present(window);
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(find_dialog(window), "/renamed"));
  ember_harness_screenshot(find_dialog(window), "symbols-preferences");
  ember_harness_close(window);
}

/* The server is a socket on the loopback device that never answers. */
static void
test_download_is_cancelled(void)
{
  g_autoptr(GSocketListener) listener = g_socket_listener_new();
  g_autoptr(GSocketAddress) wanted = g_inet_socket_address_new_from_string("127.0.0.1", 0);
  g_autoptr(GSocketAddress) address = NULL;
  g_autofree char *cache = g_path_get_dirname(ember_harness_write("downloads/empty", ""));
  g_autofree char *url = NULL;

  g_assert_true(g_socket_listener_add_address(listener, wanted, G_SOCKET_TYPE_STREAM,
                                              G_SOCKET_PROTOCOL_TCP, NULL, &address, NULL));
  url = g_strdup_printf("http://127.0.0.1:%u",
                        g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(address)));
  g_setenv("DEBUGINFOD_URLS", url, TRUE);
  g_setenv("DEBUGINFOD_CACHE_PATH", cache, TRUE);
  g_setenv("no_proxy", "*", TRUE);

  GtkWindow *window = open_profile();
  EmberDocument *document = ember_harness_get_document(window);

  ember_harness_activate(window, "win.symbols");

  GtkWindow *dialog = find_dialog(window);

  ember_harness_ignore_jobs(TRUE);
  gtk_switch_set_active(ember_harness_find(dialog, GTK_TYPE_SWITCH, NULL), TRUE);
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(dialog, "Downloading the symbols of lib<b>&.so"));
  ember_harness_screenshot(dialog, "symbols-download");
  ember_harness_activate(ember_harness_find(dialog, EMBER_TYPE_SYMBOLS_VIEW, NULL),
                         "symbols.cancel");
  ember_harness_ignore_jobs(FALSE);
  ember_harness_wait();
  g_assert_false(ember_harness_shows_text(dialog, "Downloading"));
  ember_assert_total(ember_document_get_snapshot(document), 4);
  ember_harness_close(window);
}

static void
test_folding(void)
{
  GtkWindow *window = ember_harness_open(ember_harness_write("run.folded", "main;mix_[i] 3\n"));
  EmberDocument *document = ember_harness_get_document(window);

  ember_harness_activate(window, "win.fold-inlined");
  ember_assert_folded(ember_document_get_snapshot(document), "main 3\n");
  ember_harness_activate(window, "win.fold-inlined");
  ember_assert_self(ember_document_get_snapshot(document), "mix", 3);
  ember_harness_close(window);
}

/* A static program's code is at 0x401000, and the profile has no memory map. */
static void
test_program_is_chosen(void)
{
  GtkWindow *window = ember_harness_open(ember_harness_write(
      "run.heap", "heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ 0x401001\n"));
  EmberDocument *document = ember_harness_get_document(window);
  g_autoptr(GMenuModel) menu =
      ember_make_reading_menu(ember_document_get_snapshot(document)->profile, NULL);

  g_assert_nonnull(menu);
  ember_assert_folded(ember_document_get_snapshot(document), "0x401001 8\n");
  g_assert_true(
      gtk_widget_activate_action(GTK_WIDGET(window), "win.executable", "^ay", build_program()));
  ember_harness_wait();
  ember_assert_folded(ember_document_get_snapshot(document), "ring_up 8\n");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/symbols/missing-object-is-located", test_missing_object_is_located);
  g_test_add_func("/symbols/program-is-chosen", test_program_is_chosen);
  g_test_add_func("/symbols/folding", test_folding);
  g_test_add_func("/symbols/download-is-cancelled", test_download_is_cancelled);
  return ember_harness_run();
}
