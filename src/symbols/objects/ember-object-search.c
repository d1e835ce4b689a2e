#include "ember-object-search.h"

#include "ember-regular-file.h"

#include <elfutils/libdwelf.h>
#include <link.h>
#include <sys/auxv.h>
#include <zlib.h>

static GPtrArray *
list_candidates(const EmberObjectSearch *self, const char *build_id)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

  /* The very file that was mapped comes before its namesakes in other places. */
  if (ember_mapped_file_match_inode(&self->mapped, self->path) == EMBER_INODE_SAME)
    g_ptr_array_add(paths, g_strdup(self->path));
  if (self->path[0] != '[')
    ember_file_finder_list_objects(self->finder, self->path, paths);
  for (char **other = self->other_paths; other != NULL && *other != NULL; other++)
    ember_file_finder_list_objects(self->finder, *other, paths);
  ember_file_finder_list_builds(self->finder, build_id, "elf", paths);
  return paths;
}

static EmberElf *
download(const EmberObjectSearch *self, EmberDownload what, const char *build_id)
{
  EmberDebuginfod *debuginfod = ember_file_finder_get_debuginfod(self->finder);
  g_autofree char *path =
      debuginfod != NULL && self->downloads && *build_id != '\0'
          ? ember_debuginfod_fetch(debuginfod, what, build_id, self->path, self->cancellable)
          : NULL;
  g_autoptr(EmberElf) file = path != NULL ? ember_elf_open(path) : NULL;

  return file != NULL && ember_elf_is_build(file, build_id) ? g_steal_pointer(&file) : NULL;
}

/* The kernel maps the same image into every process. Its section headers come last. */
static EmberElf *
copy_own_vdso(const EmberObjectSearch *self)
{
  const ElfW(Ehdr) *header = GSIZE_TO_POINTER(getauxval(AT_SYSINFO_EHDR));
  const gsize size =
      header != NULL ? header->e_shoff + (gsize) header->e_shnum * header->e_shentsize : 0;
  g_autoptr(EmberElf) file = size > 0 ? ember_elf_new_take(g_memdup2(header, size), size) : NULL;

  if (file == NULL ||
      !(*self->build_id != '\0' ? ember_elf_is_build(file, self->build_id) : self->is_local))
    return NULL;
  return g_steal_pointer(&file);
}

/* Distributions compress kernel modules, and perf's cache has them as they were. */
static EmberElf *
open_candidate(const EmberObjectSearch *self, const char *path)
{
  EmberElf *file = ember_elf_open(path);

  if (file == NULL && strstr(ember_skip_folders(self->path), ".ko.") != NULL) {
    g_autoptr(GBytes) packed = ember_regular_file_read(path);

    file = ember_elf_new_unpacked(ember_bytes_get_text(packed));
  }
  return file;
}

/* Without a build id, a file is taken unless something speaks against it. A package manager keeps a
 * file's old time, and copying a profile gives it a new one, so times alone would not do. */
static gboolean
may_have_run(const EmberObjectSearch *self, const EmberElf *file)
{
  if (self->is_chosen && g_strcmp0(file->path, self->path) == 0)
    return ember_mapped_file_fits(&self->mapped, file);
  if (file->path == NULL || ember_file_finder_is_rebuilt(self->finder, self->path, file->path))
    return FALSE;

  const EmberInodeMatch match = ember_mapped_file_match_inode(&self->mapped, file->path);
  const gboolean is_replaced =
      match == EMBER_INODE_OTHER ||
      (match == EMBER_INODE_ELSEWHERE && ember_file_finder_came_later(self->finder, file->path));

  if (is_replaced && ember_is_same_file(self->path, file->path))
    return FALSE;
  return match == EMBER_INODE_SAME || ember_mapped_file_fits(&self->mapped, file);
}

EmberElf *
ember_object_search_binary(EmberObjectSearch *self)
{
  g_autoptr(GPtrArray) paths = list_candidates(self, self->build_id);
  EmberElf *own;

  for (guint i = 0; i < paths->len; i++) {
    g_autoptr(EmberElf) file = open_candidate(self, g_ptr_array_index(paths, i));

    if (file == NULL || !file->has_code)
      continue;
    if (*self->build_id != '\0' ? ember_elf_is_build(file, self->build_id)
                                : may_have_run(self, file))
      return g_steal_pointer(&file);
    self->met_other_build = TRUE;
  }
  own = g_str_equal(self->path, EMBER_VDSO) ? copy_own_vdso(self) : NULL;
  return own != NULL ? own : download(self, EMBER_DOWNLOAD_BINARY, self->build_id);
}

/* The places in which GDB looks for the file that .gnu_debuglink names. */
static void
list_linked(const EmberObjectSearch *self, const char *path, const char *link, GPtrArray *paths)
{
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *beside = g_build_filename(folder, link, NULL);
  g_autofree char *hidden = g_build_filename(folder, ".debug", link, NULL);
  g_autofree char *packaged = g_build_filename("/usr/lib/debug", folder, link, NULL);

  ember_file_finder_list_objects(self->finder, beside, paths);
  ember_file_finder_list_objects(self->finder, hidden, paths);
  ember_file_finder_list_objects(self->finder, packaged, paths);
}

static gboolean
has_checksum(const EmberElf *file, guint32 checksum)
{
  size_t size = 0;
  const char *bytes = elf_rawfile(file->elf, &size);

  return crc32_z(0, (const Bytef *) bytes, size) == checksum;
}

static guint
rate(const EmberElf *file)
{
  return file == NULL ? 0 : 2 * file->has_debug_info + file->has_symbols;
}

EmberElf *
ember_object_search_debug_file(EmberObjectSearch *self, const EmberElf *binary)
{
  const char *build_id = binary != NULL ? binary->build_id : self->build_id;
  GElf_Word checksum = 0;
  const char *link = binary != NULL ? dwelf_elf_gnu_debuglink(binary->elf, &checksum) : NULL;
  g_autoptr(EmberElf) best = NULL;

  if ((binary != NULL && binary->has_debug_info) || (*build_id == '\0' && link == NULL))
    return NULL;

  g_autoptr(GPtrArray) paths = list_candidates(self, build_id);
  g_autofree char *usual_name = g_strconcat(ember_skip_folders(self->path), ".debug", NULL);

  list_linked(self, self->path, link != NULL ? link : usual_name, paths);
  if (link != NULL && binary->path != NULL)
    list_linked(self, binary->path, link, paths);
  for (guint i = 0; i < paths->len; i++) {
    g_autoptr(EmberElf) file = ember_elf_open(g_ptr_array_index(paths, i));

    if (rate(file) <= MAX(rate(best), rate(binary)) ||
        !(*build_id != '\0' ? ember_elf_is_build(file, build_id) : has_checksum(file, checksum)))
      continue;
    if (file->has_debug_info)
      return g_steal_pointer(&file);
    ember_elf_free(best);
    best = g_steal_pointer(&file);
  }

  EmberElf *downloaded = download(self, EMBER_DOWNLOAD_DEBUG_INFO, build_id);

  return downloaded != NULL ? downloaded : g_steal_pointer(&best);
}

EmberElf *
ember_object_search_shared_file(const EmberObjectSearch *self, const EmberElf *debug_file,
                                const char *name, const char *build_id)
{
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  /* The name counts from where the file really is, and those under .build-id may be links. */
  g_autofree char *real = debug_file->path != NULL ? realpath(debug_file->path, NULL) : NULL;
  g_autofree char *folder = g_path_get_dirname(real != NULL ? real : "/");
  g_autofree char *path = g_canonicalize_filename(name, folder);

  ember_file_finder_list_objects(self->finder, path, paths);
  ember_file_finder_list_builds(self->finder, build_id, "elf", paths);
  for (guint i = 0; i < paths->len; i++) {
    g_autoptr(EmberElf) file = ember_elf_open(g_ptr_array_index(paths, i));

    if (file != NULL && ember_elf_is_build(file, build_id))
      return g_steal_pointer(&file);
  }
  return download(self, EMBER_DOWNLOAD_DEBUG_INFO, build_id);
}
