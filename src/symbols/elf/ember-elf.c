#include "ember-elf.h"

#include "ember-cursor.h"
#include "ember-regular-file.h"

#include <archive.h>
#include <elfutils/libdwelf.h>
#include <unistd.h>

/* perf cuts a longer id to this, and before 5.10 filled a shorter one up with zeros. */
#define PERF_BUILD_ID_DIGITS 40U
#define MAX_UNPACKED_BYTES (256U << 20)

static void
start_libelf(void)
{
  static gsize started;

  if (g_once_init_enter(&started)) {
    elf_version(EV_CURRENT);
    g_once_init_leave(&started, TRUE);
  }
}

char *
ember_build_id_to_text(EmberText bytes)
{
  GString *text = g_string_sized_new(2 * bytes.length);

  for (gsize i = 0; i < bytes.length; i++)
    g_string_append_printf(text, "%02x", (guchar) bytes.data[i]);
  return g_string_free(text, FALSE);
}

gboolean
ember_elf_is_build(const EmberElf *self, const char *recorded)
{
  const gsize length = MIN(strlen(self->build_id), PERF_BUILD_ID_DIGITS);

  if (length == 0 || strlen(recorded) != PERF_BUILD_ID_DIGITS)
    return g_str_equal(self->build_id, recorded);
  return strncmp(self->build_id, recorded, length) == 0 &&
         length + strspn(recorded + length, "0") == PERF_BUILD_ID_DIGITS;
}

static const char *
get_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
  size_t names;
  const char *name = elf_getshdrstrndx(elf, &names) == 0 && gelf_getshdr(section, header) != NULL
                         ? elf_strptr(elf, names, header->sh_name)
                         : NULL;

  return name != NULL && header->sh_type != SHT_NOBITS ? name : NULL;
}

Elf_Scn *
ember_elf_find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
  GElf_Shdr unwanted;

  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
    const char *found = get_section_name(elf, section, header != NULL ? header : &unwanted);

    /* An old way to mark a compressed section is ".zdebug_line" for ".debug_line". */
    if (found != NULL && (g_str_equal(found, name) ||
                          (g_str_has_prefix(found, ".zdebug") && g_str_equal(found + 2, name + 1))))
      return section;
  }
  return NULL;
}

EmberText
ember_elf_get_bytes(Elf_Scn *section)
{
  const Elf_Data *data = section != NULL ? elf_getdata(section, NULL) : NULL;

  return data != NULL && data->d_buf != NULL ? (EmberText){ data->d_buf, data->d_size }
                                             : (EmberText){ 0 };
}

static void
survey_sections(EmberElf *self)
{
  for (Elf_Scn *section = NULL; (section = elf_nextscn(self->elf, section)) != NULL;) {
    GElf_Shdr header;
    const char *name = get_section_name(self->elf, section, &header);

    if (name == NULL)
      continue;
    self->has_code |= (header.sh_flags & SHF_EXECINSTR) != 0;
    self->has_symbols |= header.sh_type == SHT_SYMTAB;
    self->has_debug_info |= g_str_equal(name, ".debug_info") || g_str_equal(name, ".zdebug_info");
    if (g_str_has_prefix(name, ".plt") || g_str_equal(name, ".iplt"))
      g_array_append_val(self->stub_sections, header);
  }
  self->has_code |= elf_nextscn(self->elf, NULL) == NULL;
}

/* A file of debug information has the segments of its program, but not their places in that file.
 * Linkers put each at the first place after the one before that agrees with its address. */
static void
list_segments(EmberElf *self)
{
  guint64 end = 0;
  GElf_Phdr header;

  for (int i = 0; gelf_getphdr(self->elf, i, &header) != NULL; i++) {
    if (header.p_type != PT_LOAD)
      continue;

    const EmberSegment segment = {
      { header.p_vaddr, header.p_vaddr + header.p_memsz },
      self->has_code ? header.p_offset : end + (header.p_vaddr - end) % MAX(header.p_align, 1),
    };

    self->base = end == 0 ? header.p_vaddr : self->base;
    end = segment.offset + header.p_memsz;
    if (header.p_flags & PF_X)
      g_array_append_val(self->segments, segment);
  }
}

static gboolean
survey(EmberElf *self)
{
  const void *build_id = NULL;
  GElf_Ehdr header;

  self->segments = g_array_new(FALSE, FALSE, sizeof(EmberSegment));
  self->stub_sections = g_array_new(FALSE, FALSE, sizeof(GElf_Shdr));
  if (elf_kind(self->elf) != ELF_K_ELF || gelf_getehdr(self->elf, &header) == NULL ||
      header.e_type == ET_CORE)
    return FALSE;

  const gssize id_length = dwelf_elf_gnu_build_id(self->elf, &build_id);

  self->build_id = ember_build_id_to_text((EmberText){ build_id, MAX(id_length, 0) });
  self->is_relocatable = header.e_type == ET_REL;
  if (header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_ident[EI_DATA] == ELFDATA2LSB)
    self->machine = header.e_machine == EM_X86_64    ? EMBER_MACHINE_X86_64
                    : header.e_machine == EM_AARCH64 ? EMBER_MACHINE_AARCH64
                                                     : EMBER_MACHINE_OTHER;
  self->image.data = elf_rawfile(self->elf, &self->image.length);
  survey_sections(self);
  list_segments(self);
  return self->image.data != NULL;
}

EmberElf *
ember_elf_open(const char *path)
{
  const int fd = ember_regular_file_open(path);
  g_autoptr(EmberElf) self = NULL;

  if (fd < 0)
    return NULL;
  start_libelf();
  self = g_new0(EmberElf, 1);
  self->path = g_strdup(path);
  self->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
  /* A recording may have more objects than a process may have open files. */
  if (self->elf != NULL)
    elf_cntl(self->elf, ELF_C_FDDONE);
  close(fd);
  return survey(self) ? g_steal_pointer(&self) : NULL;
}

EmberElf *
ember_elf_new_take(gpointer image, gsize size)
{
  g_autoptr(EmberElf) self = g_new0(EmberElf, 1);

  start_libelf();
  self->owned_image = image;
  self->elf = elf_memory(image, size);
  return survey(self) ? g_steal_pointer(&self) : NULL;
}

EmberElf *
ember_elf_new_unpacked(EmberText packed)
{
  struct archive *archive = archive_read_new();
  GByteArray *image = g_byte_array_new();
  struct archive_entry *entry;
  guint8 block[1U << 14];
  gssize length;

  archive_read_support_filter_gzip(archive);
  archive_read_support_filter_xz(archive);
  archive_read_support_filter_zstd(archive);
  archive_read_support_format_raw(archive);
  if (archive_read_open_memory(archive, packed.data, packed.length) == ARCHIVE_OK &&
      archive_read_next_header(archive, &entry) == ARCHIVE_OK) {
    while (image->len < MAX_UNPACKED_BYTES &&
           (length = archive_read_data(archive, block, sizeof block)) > 0)
      g_byte_array_append(image, block, length);
  }
  archive_read_free(archive);
  length = image->len;
  return ember_elf_new_take(g_byte_array_free(image, FALSE), length);
}

void
ember_elf_free(EmberElf *self)
{
  while (self != NULL) {
    g_autofree EmberElf *done = self;

    self = done->embedded;
    elf_end(done->elf);
    g_free(done->owned_image);
    g_free(done->path);
    g_free(done->build_id);
    g_array_unref(done->segments);
    g_array_unref(done->stub_sections);
  }
}

gboolean
ember_elf_find_address(const EmberElf *self, guint64 offset, guint64 *address)
{
  for (guint i = 0; i < self->segments->len; i++) {
    const EmberSegment *segment = &g_array_index(self->segments, EmberSegment, i);

    if (offset - segment->offset < segment->range.end - segment->range.start) {
      *address = offset - segment->offset + segment->range.start;
      return TRUE;
    }
  }
  return FALSE;
}

gboolean
ember_elf_find_offset(const EmberElf *self, guint64 address, guint64 *offset)
{
  for (guint i = 0; i < self->segments->len; i++) {
    const EmberSegment *segment = &g_array_index(self->segments, EmberSegment, i);

    if (ember_range_contains(segment->range, address)) {
      *offset = address - segment->range.start + segment->offset;
      return TRUE;
    }
  }
  return FALSE;
}

EmberText
ember_elf_get_code(const EmberElf *self, guint64 address)
{
  guint64 offset;

  if (!self->has_code || !ember_elf_find_offset(self, address, &offset))
    return (EmberText){ 0 };
  return ember_cursor_at(self->image, offset).rest;
}

const GElf_Shdr *
ember_elf_find_stub_section(const EmberElf *self, guint64 address)
{
  for (guint i = 0; i < self->stub_sections->len; i++) {
    const GElf_Shdr *header = &g_array_index(self->stub_sections, GElf_Shdr, i);

    if (address - header->sh_addr < header->sh_size)
      return header;
  }
  return NULL;
}
