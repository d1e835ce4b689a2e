/* Lists where functions begin and end by the entries of .eh_frame, which stripping leaves in place.
 * libdw splits the section into entries, but leaves their addresses encoded. The encodings are in
 * the Linux Standard Base, under "DWARF Extensions". */
#include "ember-cursor.h"
#include "ember-elf.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#define FORM_BITS 0x0fU
#define BASE_BITS 0x70U

static guint64
read_encoded(EmberCursor *cursor, guint encoding, guint address_size)
{
  switch (encoding & FORM_BITS) {
  case DW_EH_PE_absptr:
    return ember_cursor_read(cursor, address_size);
  case DW_EH_PE_uleb128:
  case DW_EH_PE_sleb128:
    return ember_cursor_read_leb128(cursor, (encoding & DW_EH_PE_signed) != 0);
  case DW_EH_PE_udata2:
    return ember_cursor_read(cursor, 2);
  case DW_EH_PE_sdata2:
    return (guint64) (gint16) ember_cursor_read(cursor, 2);
  case DW_EH_PE_udata4:
    return ember_cursor_read(cursor, 4);
  case DW_EH_PE_sdata4:
    return (guint64) (gint32) ember_cursor_read(cursor, 4);
  default:
    return ember_cursor_read(cursor, 8);
  }
}

/* Each letter of the augmentation after "z" has its data, and that of "R" is the encoding. */
static guint
find_encoding(const Dwarf_CIE *common, guint address_size)
{
  EmberCursor data = { { (const char *) common->augmentation_data,
                         common->augmentation_data != NULL ? common->augmentation_data_size : 0 } };

  for (const char *letter = common->augmentation; *letter != '\0'; letter++) {
    if (*letter == 'R')
      return ember_cursor_read(&data, 1);
    if (*letter == 'L')
      ember_cursor_read(&data, 1);
    else if (*letter == 'P')
      read_encoded(&data, ember_cursor_read(&data, 1), address_size);
  }
  return DW_EH_PE_absptr;
}

void
ember_elf_add_borders(EmberElf *self, EmberIntervals *borders)
{
  GElf_Shdr header;
  Elf_Scn *section = ember_elf_find_section(self->elf, ".eh_frame", &header);
  Elf_Data *data = section != NULL ? elf_rawdata(section, NULL) : NULL;
  const guchar *ident = (const guchar *) elf_getident(self->elf, NULL);
  const guint address_size = ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
  Dwarf_CFI_Entry entry;
  Dwarf_CFI_Entry common;
  Dwarf_Off next;
  Dwarf_Off unused;

  if (data == NULL || data->d_buf == NULL || ident[EI_DATA] != ELFDATA2LSB)
    return;
  for (Dwarf_Off at = 0; dwarf_next_cfi(ident, data, TRUE, at, &next, &entry) == 0 && next > at;
       at = next) {
    if (dwarf_cfi_cie_p(&entry) || entry.fde.CIE_pointer >= data->d_size ||
        dwarf_next_cfi(ident, data, TRUE, entry.fde.CIE_pointer, &unused, &common) != 0 ||
        !dwarf_cfi_cie_p(&common))
      continue;

    const guint encoding = find_encoding(&common.cie, address_size);
    const guint64 here = header.sh_addr + (entry.fde.start - (const guint8 *) data->d_buf);
    EmberCursor cursor = { ember_text_between((const char *) entry.fde.start,
                                              (const char *) entry.fde.end) };
    const guint64 start = read_encoded(&cursor, encoding, address_size) +
                          ((encoding & BASE_BITS) == DW_EH_PE_pcrel ? here : 0);
    const guint64 size = read_encoded(&cursor, encoding, address_size);

    if (!cursor.failed && start + size > start)
      ember_intervals_add(borders, (EmberRange){ start, start + size }, 0);
  }
}
