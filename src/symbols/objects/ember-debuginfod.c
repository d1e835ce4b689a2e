/* libdebuginfod is loaded when it is first used. Linking it would add libcurl and some thirty more
 * libraries to every start of the program. */
#include "ember-debuginfod.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define LIBRARY "libdebuginfod.so.1"

/* As in elfutils/debuginfod.h. An id of length 0 is hexadecimal text. */
typedef struct _Client Client;
typedef int (*FindFunc)(Client *client, const guchar *build_id, int length, char **path);

typedef struct {
  Client *(*begin)(void);
  void (*end)(Client *client);
  void (*set_progress)(Client *client, int (*progress)(Client *client, long done, long total));
  FindFunc find_binary;
  FindFunc find_debug_info;
} Library;

struct _EmberDebuginfod {
  EmberDownloadFunc progress;
  gpointer user_data;

  GMutex lock;
  Library library;
  Client *client;
  char *problem;
  const char *object; /* of the download at hand */
  GCancellable *cancellable;
};

/* The library calls back on the thread that asked. */
static _Thread_local const EmberDebuginfod *downloading;

EmberDebuginfod *
ember_debuginfod_new(EmberDownloadFunc progress, gpointer user_data)
{
  EmberDebuginfod *self = g_new0(EmberDebuginfod, 1);

  self->progress = progress;
  self->user_data = user_data;
  g_mutex_init(&self->lock);
  return self;
}

void
ember_debuginfod_free(EmberDebuginfod *self)
{
  if (self->client != NULL)
    self->library.end(self->client);
  g_mutex_clear(&self->lock);
  g_free(self->problem);
  g_free(self);
}

static void
report(const EmberDebuginfod *self, const char *object, long done, long total)
{
  if (self->progress != NULL)
    self->progress(object, MAX(done, 0), MAX(total, 0), self->user_data);
}

static int
on_progress(Client *client, long done, long total)
{
  /* Until a server answers, @done counts the rounds of waiting. */
  report(downloading, downloading->object, total > 0 ? done : 0, total);
  return g_cancellable_is_cancelled(downloading->cancellable);
}

/* Returns the problem, if there is one. */
static char *
start_client(EmberDebuginfod *self)
{
  const char *servers = g_getenv("DEBUGINFOD_URLS");
  void *handle;

  if (servers == NULL || servers[strspn(servers, " ")] == '\0')
    return g_strdup(_("No symbols were downloaded, as DEBUGINFOD_URLS names no server."));
  handle = dlopen(LIBRARY, RTLD_NOW);
  if (handle == NULL)
    return g_strdup_printf(_("No symbols were downloaded, as %s is not installed."), LIBRARY);
  self->library = (Library){
    dlsym(handle, "debuginfod_begin"),          dlsym(handle, "debuginfod_end"),
    dlsym(handle, "debuginfod_set_progressfn"), dlsym(handle, "debuginfod_find_executable"),
    dlsym(handle, "debuginfod_find_debuginfo"),
  };
  self->client = self->library.begin();
  if (self->client == NULL)
    return g_strdup(_("No symbols were downloaded, as the debuginfod client did not start."));
  self->library.set_progress(self->client, on_progress);
  return NULL;
}

/* The library takes a cancelled download for a file that no server has, and leaves an empty file in
 * its cache that stops it from asking again. The folders are those of debuginfod-client-config(7).
 */
static void
forget_miss(EmberDownload what, const char *build_id)
{
  const char *chosen = g_getenv("DEBUGINFOD_CACHE_PATH");
  g_autofree char *old = g_build_filename(g_get_home_dir(), ".debuginfod_client_cache", NULL);
  g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "debuginfod_client", NULL);
  const char *cache = chosen != NULL ? chosen : g_file_test(old, G_FILE_TEST_IS_DIR) ? old : usual;
  g_autofree char *path = g_build_filename(
      cache, build_id, what == EMBER_DOWNLOAD_BINARY ? "executable" : "debuginfo", NULL);
  GStatBuf status;

  if (g_stat(path, &status) == 0 && status.st_size == 0)
    g_unlink(path);
}

char *
ember_debuginfod_fetch(EmberDebuginfod *self, EmberDownload what, const char *build_id,
                       const char *object, GCancellable *cancellable)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  char *path = NULL;

  if (self->client == NULL && self->problem == NULL)
    self->problem = start_client(self);
  if (self->problem != NULL || g_cancellable_is_cancelled(cancellable))
    return NULL;

  const FindFunc find =
      what == EMBER_DOWNLOAD_BINARY ? self->library.find_binary : self->library.find_debug_info;

  self->object = object;
  self->cancellable = cancellable;
  downloading = self;
  report(self, object, 0, 0);

  const int result = find(self->client, (const guchar *) build_id, 0, &path);

  report(self, NULL, 0, 0);
  if (result >= 0)
    close(result);
  else if (g_cancellable_is_cancelled(cancellable))
    forget_miss(what, build_id);
  else if (result != -ENOENT)
    self->problem = g_strdup_printf(_("Symbols could not be downloaded from debuginfod: %s."),
                                    g_strerror(-result));
  return result >= 0 ? path : NULL;
}

const char *
ember_debuginfod_get_problem(EmberDebuginfod *self)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  return self->problem;
}
