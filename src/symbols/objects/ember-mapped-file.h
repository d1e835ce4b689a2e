/* What the kernel recorded of a file as a process mapped it. Where there is no build id, this can
 * show that another file is not that one, though never that it is. */
#pragma once

#include "ember-elf.h"

/* A field is 0 if it is not known. */
typedef struct {
  /* These three are known only if this machine recorded them. */
  guint64 device;
  guint64 inode;
  guint32 generation; /* tells apart the files that had this inode one after another */

  guint64 offset; /* of the code that was mapped */
  guint64 length;
} EmberMappedFile;

typedef enum {
  EMBER_INODE_UNKNOWN,
  EMBER_INODE_SAME,
  EMBER_INODE_OTHER,
  /* It is on another device, as in a container, where the same file may have another number. */
  EMBER_INODE_ELSEWHERE,
} EmberInodeMatch;

EmberInodeMatch ember_mapped_file_match_inode(const EmberMappedFile *self, const char *path);
/* From the making of the file at @path to its last change, in ns; empty if that is not known. */
EmberRange ember_get_writing_times(const char *path);
/* Whether another file was put at @path within those @times of the recording. */
gboolean ember_mapped_file_was_replaced(const EmberMappedFile *self, const char *path,
                                        EmberRange times);
/* Whether loading @file could have made the mapping. */
gboolean ember_mapped_file_fits(const EmberMappedFile *self, const EmberElf *file);
