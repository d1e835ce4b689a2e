#include "ember-mapped-file.h"

#include "ember-regular-file.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

EmberInodeMatch
ember_mapped_file_match_inode(const EmberMappedFile *self, const char *path)
{
  const int fd = self->inode != 0 ? ember_regular_file_open(path) : -1;
  /* The request is declared with a long, but file systems write an int, or nothing. */
  guint32 generation[2] = { 0 };
  struct stat status;

  if (fd < 0)
    return EMBER_INODE_UNKNOWN;

  const gboolean has_status = fstat(fd, &status) == 0;

  ioctl(fd, FS_IOC_GETVERSION, generation);
  close(fd);
  if (!has_status)
    return EMBER_INODE_UNKNOWN;
  if (status.st_ino == self->inode &&
      (generation[0] == self->generation || generation[0] == 0 || self->generation == 0))
    return EMBER_INODE_SAME;
  return status.st_dev == self->device ? EMBER_INODE_OTHER : EMBER_INODE_ELSEWHERE;
}

static guint64
to_nanoseconds(struct statx_timestamp time)
{
  return (guint64) time.tv_sec * 1000000000U + time.tv_nsec;
}

EmberRange
ember_get_writing_times(const char *path)
{
  struct statx status;

  if (statx(AT_FDCWD, path, 0, STATX_BTIME | STATX_MTIME, &status) != 0 ||
      !(status.stx_mask & STATX_BTIME))
    return (EmberRange){ 0 };
  return (EmberRange){ to_nanoseconds(status.stx_btime), to_nanoseconds(status.stx_mtime) };
}

gboolean
ember_mapped_file_was_replaced(const EmberMappedFile *self, const char *path, EmberRange times)
{
  struct statx status;

  return times.start < times.end && statx(AT_FDCWD, path, 0, STATX_CTIME, &status) == 0 &&
         to_nanoseconds(status.stx_ctime) > times.start &&
         to_nanoseconds(status.stx_ctime) < times.end &&
         ember_mapped_file_match_inode(self, path) == EMBER_INODE_OTHER;
}

/* A segment is mapped in whole pages, whose size depends on the kernel. */
static gboolean
maps_segment(const EmberMappedFile *self, const EmberSegment *segment)
{
  static const guint64 page_sizes[] = { 4U << 10, 16U << 10, 64U << 10 };
  const guint64 end = segment->offset + (segment->range.end - segment->range.start);

  for (gsize i = 0; i < G_N_ELEMENTS(page_sizes); i++) {
    if (self->offset == segment->offset - segment->offset % page_sizes[i] &&
        self->offset + self->length == end + -end % page_sizes[i])
      return TRUE;
  }
  return FALSE;
}

gboolean
ember_mapped_file_fits(const EmberMappedFile *self, const EmberElf *file)
{
  /* A loader may map the first segment with room for all the others. */
  gboolean fits = self->offset == 0;

  for (guint i = 0; i < file->segments->len && !fits; i++)
    fits = maps_segment(self, &g_array_index(file->segments, EmberSegment, i));
  return fits;
}
