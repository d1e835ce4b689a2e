/* Finding an object's files, and never those of another build. */
#include "ember-test-program.h"

#include <dlfcn.h>

#define BUILD "gcc -O0 -g -o program till.c drawer.c"
#define REBUILD "gcc -O1 -g -o program drawer.c till.c"
#define SPLIT "objcopy --only-keep-debug program kept; strip program"
/* Sets $id to "ab/cdef…". */
#define READ_ID "id=$(readelf -n program | sed -n 's|.*Build ID: \\(..\\)|\\1/|p')"

typedef struct {
  const char *name;
  const char *build;
  const char *afterwards; /* what happens between recording and reading */
  EmberObjectState state;
  gboolean lacks_id;
  const char *symbol_path;
  const char *map; /* where the recorded folder has gone */
} Case;

static const Case cases[] = {
  { "in-place", BUILD, ":", EMBER_OBJECT_NAMED },
  { "missing", BUILD, "rm program", EMBER_OBJECT_MISSING },
  { "rebuilt", BUILD, REBUILD "; touch -d yesterday program", EMBER_OBJECT_CHANGED },
  { "rebuilt-but-cached", BUILD,
    READ_ID "; mkdir -p cache/.build-id/$id; mv program cache/.build-id/$id/elf; " REBUILD,
    EMBER_OBJECT_NAMED },
  { "rebuilt-into-the-cache", BUILD,
    READ_ID "; mkdir -p cache/.build-id/$id; " REBUILD "; ln program cache/.build-id/$id/elf",
    EMBER_OBJECT_CHANGED },
  { "no-id-in-place", BUILD, ":", EMBER_OBJECT_NAMED, TRUE },
  { "no-id-rebuilt", BUILD, REBUILD, EMBER_OBJECT_CHANGED, TRUE },
  { "no-id-copy-is-named", BUILD, "mkdir new; mv program new; touch -d tomorrow new/program",
    EMBER_OBJECT_NAMED, TRUE, "new/program" },
  { "mapped", BUILD, "mkdir new; mv program new; " REBUILD, EMBER_OBJECT_NAMED, .map = "new" },
  { "named-file", BUILD, "mv program renamed", EMBER_OBJECT_NAMED, FALSE, "renamed" },
  { "named-folder", BUILD, "mkdir new; mv program new/renamed", EMBER_OBJECT_NAMED, FALSE, "new" },
  { "named-file-of-another-build", BUILD,
    "mv program bare; " REBUILD "; mv program other; "
    "strip -o program bare",
    EMBER_OBJECT_STRIPPED, FALSE, "other" },
  { "debug-package", BUILD,
    READ_ID "; " SPLIT "; install -D kept root/usr/lib/debug/.build-id/$id.debug",
    EMBER_OBJECT_NAMED },
  { "debug-link", BUILD,
    SPLIT "; objcopy --add-gnu-debuglink=kept program; mkdir .debug; mv kept .debug",
    EMBER_OBJECT_NAMED },
  { "debug-link-by-checksum", BUILD " -Wl,--build-id=none",
    SPLIT "; objcopy --add-gnu-debuglink=kept program; touch -d yesterday program",
    EMBER_OBJECT_NAMED, TRUE },
  { "debug-link-with-another-checksum", BUILD " -Wl,--build-id=none",
    SPLIT "; objcopy --add-gnu-debuglink=kept program; touch -d yesterday program; echo >> kept",
    EMBER_OBJECT_STRIPPED, TRUE },
  { "only-the-debug-file", BUILD " -no-pie", SPLIT "; rm program", EMBER_OBJECT_NAMED, FALSE,
    "kept" },
  { "short-id", BUILD " -Wl,--build-id=md5", ":", EMBER_OBJECT_NAMED },
  { "long-id",
    BUILD " -Wl,--build-id=0x0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef", ":",
    EMBER_OBJECT_NAMED },
  { "fifo", BUILD, "rm program; mkfifo program", EMBER_OBJECT_MISSING },
  { "device", BUILD, "ln -sf /dev/zero program", EMBER_OBJECT_MISSING },
  { "cut-off", BUILD, "truncate -s 40 program", EMBER_OBJECT_MISSING },
};

/* As perf before 5.10 wrote it: always 20 bytes. */
static GBytes *
read_recorded_id(const EmberTestFolder *folder)
{
  g_autoptr(GBytes) id = ember_test_read_build_id(folder, "program");
  guint8 bytes[20] = { 0 };

  memcpy(bytes, g_bytes_get_data(id, NULL), MIN(g_bytes_get_size(id), sizeof bytes));
  return g_bytes_new(bytes, sizeof bytes);
}

static guint64
find_open_drawer(const EmberTestFolder *folder)
{
  return ember_test_find_offset(folder, "program",
                                ember_test_find_symbol(folder, "program", "open_drawer"));
}

static void
set_path(const char *variable, const EmberTestFolder *folder, const char *name)
{
  g_autofree char *path = ember_test_folder_get_path(folder, name);

  g_setenv(variable, path, TRUE);
}

static void
test_case(gconstpointer data)
{
  const Case *test = data;
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "%s; touch run.data", test->build);

  g_autoptr(GBytes) id = test->lacks_id ? NULL : read_recorded_id(folder);
  const guint64 offset = find_open_drawer(folder);
  g_autofree char *unnamed = g_strdup_printf("program+0x%" G_GINT64_MODIFIER "x", offset);
  g_autofree char *symbol_path =
      test->symbol_path != NULL ? ember_test_folder_get_path(folder, test->symbol_path) : NULL;
  g_autofree char *map =
      test->map != NULL ? g_strdup_printf("%s=%s/%s", folder->path, folder->path, test->map) : NULL;
  const EmberSymbolOptions options = { .maps = (const char *[]){ map, NULL },
                                       .symbol_paths = (const char *[]){ symbol_path, NULL } };

  ember_test_do(folder, "%s", test->afterwards);
  set_path("PERF_BUILDID_DIR", folder, "cache");
  set_path("SYSROOT", folder, "root");

  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, &options);

  ember_assert_frames(&reader, ember_test_reader_add_file(&reader, folder, "program", id), offset,
                      test->state == EMBER_OBJECT_NAMED ? "open_drawer" : unnamed);

  g_autoptr(EmberProfile) profile = ember_test_reader_finish(&reader);

  g_assert_cmpint(g_array_index(profile->parts[0].objects, EmberObjectInfo, 0).state, ==,
                  test->state);
  if (test->state == EMBER_OBJECT_NAMED)
    g_assert_true(g_str_has_suffix(profile->functions[0].file, "/drawer.c"));
  if (test->state == EMBER_OBJECT_CHANGED)
    ember_assert_warning(profile, "program has changed since it was recorded");
  else if (test->state == EMBER_OBJECT_MISSING)
    ember_assert_warning(profile, "program were not found");
  else
    ember_assert_no_warnings(profile);
}

/* libdw would open these itself, and wait for a writer. */
static void
test_debug_info_names_a_fifo(gconstpointer command)
{
  if (!ember_test_needs("dwz"))
    return;

  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();

  ember_test_do(folder, "%s", (const char *) command);

  g_auto(EmberTestReader) reader = ember_test_reader_start(folder, NULL);

  ember_assert_frames(&reader, ember_test_reader_add_file(&reader, folder, "program", NULL),
                      find_open_drawer(folder), "open_drawer");
}

/* A debuginfod server on the loopback device that has one file. */
typedef struct {
  GSocketListener *listener;
  GCancellable *stop;
  GThread *thread;
  GBytes *file;
  gboolean stalls; /* after half of it */
  int n_requests;  /* atomic */
} Server;

static void
answer(Server *server, GIOStream *connection)
{
  g_autoptr(GDataInputStream) input =
      g_data_input_stream_new(g_io_stream_get_input_stream(connection));
  GOutputStream *output = g_io_stream_get_output_stream(connection);
  g_autofree char *request = g_data_input_stream_read_line(input, NULL, server->stop, NULL);
  const gboolean has_it = request != NULL && strstr(request, "/debuginfo ") != NULL;
  const gsize size = has_it ? g_bytes_get_size(server->file) : 0;

  g_atomic_int_inc(&server->n_requests);
  g_output_stream_printf(output, NULL, NULL, NULL, "HTTP/1.0 %s\r\nContent-Length: %zu\r\n\r\n",
                         has_it ? "200 OK" : "404 Not Found", size);
  g_output_stream_write_all(output, g_bytes_get_data(server->file, NULL),
                            server->stalls ? size / 2 : size, NULL, NULL, NULL);
  /* Until the client hangs up. */
  while (g_input_stream_skip(G_INPUT_STREAM(input), 4096, server->stop, NULL) > 0)
    continue;
}

static gpointer
serve(gpointer data)
{
  Server *server = data;
  GSocketConnection *connection;

  while ((connection = g_socket_listener_accept(server->listener, NULL, server->stop, NULL))) {
    answer(server, G_IO_STREAM(connection));
    g_object_unref(connection);
  }
  return NULL;
}

static void
start_server(Server *server, const EmberTestFolder *folder, const char *file)
{
  g_autoptr(GSocketAddress) wanted = g_inet_socket_address_new_from_string("127.0.0.1", 0);
  g_autoptr(GSocketAddress) address = NULL;
  g_autofree char *path = ember_test_folder_get_path(folder, file);
  g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, FALSE, NULL);
  g_autofree char *url = NULL;

  server->file = g_mapped_file_get_bytes(mapped);
  server->listener = g_socket_listener_new();
  server->stop = g_cancellable_new();
  g_assert_true(g_socket_listener_add_address(server->listener, wanted, G_SOCKET_TYPE_STREAM,
                                              G_SOCKET_PROTOCOL_TCP, NULL, &address, NULL));
  url = g_strdup_printf("http://127.0.0.1:%u",
                        g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(address)));
  g_setenv("DEBUGINFOD_URLS", url, TRUE);
  g_setenv("no_proxy", "*", TRUE);
  set_path("DEBUGINFOD_CACHE_PATH", folder, "downloads");
  server->thread = g_thread_new("server", serve, server);
}

static void
stop_server(Server *server)
{
  g_cancellable_cancel(server->stop);
  g_thread_join(server->thread);
  g_object_unref(server->listener);
  g_object_unref(server->stop);
  g_bytes_unref(server->file);
}

typedef struct {
  guint n_reports;
  GCancellable *cancellable; /* cancelled once bytes have come */
} Progress;

static void
on_download(const char *object, guint64 done, guint64 total, gpointer data)
{
  Progress *progress = data;

  progress->n_reports += object != NULL && g_str_has_suffix(object, "/program");
  if (done > 0 && done < total && progress->cancellable != NULL)
    g_cancellable_cancel(progress->cancellable);
}

static EmberObjectState
look_for_program(const EmberTestFolder *folder, gboolean use_debuginfod, Progress *progress)
{
  const EmberSymbolOptions options = { .use_debuginfod = use_debuginfod,
                                       .download_progress = on_download,
                                       .download_data = progress };
  g_autofree char *path = ember_test_folder_get_path(folder, "program");
  g_autoptr(EmberFileFinder) finder = ember_file_finder_new(&options, NULL);
  g_autoptr(EmberObject) object = ember_object_new(finder, path, "", progress->cancellable);

  return ember_object_get_state(object);
}

static gboolean
needs_debuginfod(void)
{
  if (dlopen("libdebuginfod.so.1", RTLD_LAZY) != NULL)
    return TRUE;
  g_test_skip("libdebuginfod is not installed");
  return FALSE;
}

static void
test_debuginfod(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();
  Progress progress = { 0 };
  Server server = { 0 };

  if (!needs_debuginfod())
    return;
  ember_test_do(folder, BUILD "; " SPLIT);
  start_server(&server, folder, "kept");
  g_assert_cmpint(look_for_program(folder, FALSE, &progress), ==, EMBER_OBJECT_STRIPPED);
  g_assert_cmpint(g_atomic_int_get(&server.n_requests), ==, 0);
  g_assert_cmpint(look_for_program(folder, TRUE, &progress), ==, EMBER_OBJECT_NAMED);
  g_assert_cmpint(g_atomic_int_get(&server.n_requests), ==, 1);
  g_assert_cmpuint(progress.n_reports, >, 0);

  /* The server answers with the same file for any id. */
  ember_test_do(folder, REBUILD "; strip program");
  g_assert_cmpint(look_for_program(folder, TRUE, &progress), ==, EMBER_OBJECT_STRIPPED);
  g_assert_cmpint(g_atomic_int_get(&server.n_requests), ==, 2);
  stop_server(&server);
}

static void
test_debuginfod_is_cancelled(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new_with_sources();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  Progress progress = { .cancellable = cancellable };
  Server server = { .stalls = TRUE };

  if (!needs_debuginfod())
    return;
  ember_test_do(folder, BUILD "; " SPLIT);
  start_server(&server, folder, "kept");
  g_assert_cmpint(look_for_program(folder, TRUE, &progress), ==, EMBER_OBJECT_STRIPPED);
  g_assert_true(g_cancellable_is_cancelled(cancellable));

  /* A cancelled download is not remembered as a miss. */
  stop_server(&server);
  server = (Server){ 0 };
  start_server(&server, folder, "kept");
  g_assert_cmpint(look_for_program(folder, TRUE, &(Progress){ 0 }), ==, EMBER_OBJECT_NAMED);
  stop_server(&server);
}

static void
test_debuginfod_has_no_server(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(GBytes) id = g_bytes_new_static("12345678", 8);
  g_auto(EmberTestReader) reader =
      ember_test_reader_start(folder, &(EmberSymbolOptions){ .use_debuginfod = TRUE });

  g_unsetenv("DEBUGINFOD_URLS");
  ember_assert_frames(&reader, ember_test_reader_add_file(&reader, folder, "gone", id), 16,
                      "gone+0x10");

  g_autoptr(EmberProfile) profile = ember_test_reader_finish(&reader);

  ember_assert_warning(profile, "DEBUGINFOD_URLS names no server");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_unsetenv("DEBUGINFOD_URLS");
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/search/", cases[i].name, NULL);

    g_test_add_data_func(path, &cases[i], test_case);
  }
  g_test_add_data_func("/search/split-file-is-a-fifo",
                       BUILD " -gsplit-dwarf; for f in *.dwo; do rm $f; mkfifo $f; done",
                       test_debug_info_names_a_fifo);
  g_test_add_data_func("/search/shared-file-is-a-fifo",
                       BUILD "; cp program other; dwz -m $PWD/shared program other; "
                             "rm shared; mkfifo shared",
                       test_debug_info_names_a_fifo);
  g_test_add_func("/search/debuginfod/only-when-asked", test_debuginfod);
  g_test_add_func("/search/debuginfod/cancelled", test_debuginfod_is_cancelled);
  g_test_add_func("/search/debuginfod/no-server", test_debuginfod_has_no_server);
  return g_test_run();
}
