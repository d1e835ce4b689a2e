/* Names the stubs of a procedure linkage table. Linkers order them in different ways, so this reads
 * which slot of the global offset table a stub jumps through, and finds that slot's relocation. */
#include "ember-cursor.h"
#include "ember-elf.h"

#define ARM_INSTRUCTION_BYTES G_GUINT64_CONSTANT(4)
#define ARM_BTI 0xd503245fU
#define ARM_MAX_STUB_BYTES 24U

static gboolean
find_relocation(EmberElf *self, const char *section_name, guint64 slot, EmberStub *stub)
{
  GElf_Shdr header;
  Elf_Scn *section = ember_elf_find_section(self->elf, section_name, &header);
  Elf_Data *data = section != NULL ? elf_getdata(section, NULL) : NULL;
  GElf_Rela relocation;
  GElf_Sym symbol;

  for (int i = 0; gelf_getrela(data, i, &relocation) != NULL; i++) {
    if (relocation.r_offset != slot)
      continue;

    Elf_Scn *symbols = elf_getscn(self->elf, header.sh_link);
    const int index = (int) GELF_R_SYM(relocation.r_info);

    stub->resolver = relocation.r_addend;
    if (index != 0 && gelf_getshdr(symbols, &header) != NULL &&
        gelf_getsym(elf_getdata(symbols, NULL), index, &symbol) != NULL)
      stub->symbol = elf_strptr(self->elf, header.sh_link, symbol.st_name);
    return TRUE;
  }
  return FALSE;
}

static gboolean
find_target(EmberElf *self, guint64 slot, EmberStub *stub)
{
  return find_relocation(self, ".rela.plt", slot, stub) ||
         find_relocation(self, ".rela.dyn", slot, stub);
}

/* Somewhere in it is "jmp *slot(%rip)". */
static gboolean
find_x86_stub(EmberElf *self, const GElf_Shdr *section, guint64 address, EmberStub *stub)
{
  const guint64 size = section->sh_entsize == 8 ? 8 : 16;
  const guint64 start = address - (address - section->sh_addr) % size;

  stub->range = (EmberRange){ start, start + size };
  for (guint64 at = start; at - start + 6 <= size; at++) {
    EmberCursor code = { ember_elf_get_code(self, at) };

    if (ember_cursor_read(&code, 2) == 0x25ff &&
        find_target(self, at + 6 + (guint64) (gint32) ember_cursor_read(&code, 4), stub))
      return TRUE;
  }
  return FALSE;
}

static guint32
read_arm_instruction(const EmberElf *self, guint64 address)
{
  EmberCursor code = { ember_elf_get_code(self, address) };

  return ember_cursor_read(&code, ARM_INSTRUCTION_BYTES);
}

/* It begins with "adrp x16, page" and "ldr x17, [x16, offset]", perhaps after a landing pad. */
static gboolean
find_arm_stub(EmberElf *self, guint64 address, EmberStub *stub)
{
  guint64 at = address - address % ARM_INSTRUCTION_BYTES;

  if (read_arm_instruction(self, at) == ARM_BTI)
    at += ARM_INSTRUCTION_BYTES;
  for (guint back = 0; back < ARM_MAX_STUB_BYTES;
       back += ARM_INSTRUCTION_BYTES, at -= ARM_INSTRUCTION_BYTES) {
    const guint32 adrp = read_arm_instruction(self, at);
    const guint32 ldr = read_arm_instruction(self, at + ARM_INSTRUCTION_BYTES);

    if ((adrp & 0x9f00001fU) != 0x90000010U || (ldr & 0xffc003ffU) != 0xf9400211U)
      continue;

    const guint64 pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);
    const guint64 page = (at & ~(guint64) 0xfff) + (((pages ^ 0x100000) - 0x100000) << 12);
    const gboolean has_pad = read_arm_instruction(self, at - ARM_INSTRUCTION_BYTES) == ARM_BTI;

    stub->range = (EmberRange){ at - has_pad * ARM_INSTRUCTION_BYTES,
                                MAX(at + 4 * ARM_INSTRUCTION_BYTES, address + 1) };
    return find_target(self, page + (guint64) (ldr >> 10 & 0xfff) * 8, stub);
  }
  return FALSE;
}

gboolean
ember_elf_find_stub(EmberElf *self, guint64 address, EmberStub *stub)
{
  const GElf_Shdr *section = ember_elf_find_stub_section(self, address);

  *stub = (EmberStub){ 0 };
  if (section == NULL || self->machine == EMBER_MACHINE_OTHER)
    return FALSE;
  return self->machine == EMBER_MACHINE_X86_64 ? find_x86_stub(self, section, address, stub)
                                               : find_arm_stub(self, address, stub);
}
