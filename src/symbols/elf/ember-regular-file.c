#include "ember-regular-file.h"

#include "ember-save.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <sys/stat.h>
#include <unistd.h>

static gboolean
is_usable(const struct stat *status)
{
  return S_ISREG(status->st_mode) && status->st_size > 0;
}

static int
open_usable(const char *path, struct stat *status)
{
  int fd;

  if (stat(path, status) != 0 || !is_usable(status))
    return -1;
  ember_save_protect(path);
  /* It may have been replaced meanwhile. */
  fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (fd < 0 || (fstat(fd, status) == 0 && is_usable(status)))
    return fd;
  close(fd);
  return -1;
}

int
ember_regular_file_open(const char *path)
{
  struct stat status;

  return open_usable(path, &status);
}

GBytes *
ember_regular_file_read(const char *path)
{
  struct stat status;
  const int fd = open_usable(path, &status);
  g_autoptr(GInputStream) stream = fd >= 0 ? g_unix_input_stream_new(fd, TRUE) : NULL;
  g_autofree char *bytes = NULL;
  gsize length;

  if (stream == NULL || status.st_size > EMBER_MAX_SYMBOL_FILE_BYTES)
    return NULL;
  bytes = g_malloc(status.st_size);
  if (!g_input_stream_read_all(stream, bytes, status.st_size, &length, NULL, NULL))
    return NULL;
  return g_bytes_new_take(g_steal_pointer(&bytes), length);
}

gboolean
ember_is_same_file(const char *first, const char *second)
{
  struct stat a;
  struct stat b;

  return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}
