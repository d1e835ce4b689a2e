/* Reads a file's symbol tables, and takes from them what perf does. */
#include "ember-elf.h"

static gboolean
may_name_code(const GElf_Sym *symbol, const char *name)
{
  const int type = GELF_ST_TYPE(symbol->st_info);
  const int visibility = GELF_ST_VISIBILITY(symbol->st_other);

  if (type != STT_NOTYPE)
    return type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT;
  /* A label in assembly code, but not a compiler plugin's mark, nor Arm's "$x" and "$d". */
  return visibility != STV_HIDDEN && visibility != STV_INTERNAL && name[0] != '$';
}

/* The addresses of each section, by its number; empty unless it holds code. */
static GArray *
list_code_sections(const EmberElf *self)
{
  GArray *ranges = g_array_new(FALSE, TRUE, sizeof(EmberRange));
  size_t names = 0;

  elf_getshdrstrndx(self->elf, &names);
  for (Elf_Scn *section = NULL; (section = elf_nextscn(self->elf, section)) != NULL;) {
    GElf_Shdr header;

    if (gelf_getshdr(section, &header) == NULL || !(header.sh_flags & SHF_EXECINSTR) ||
        (self->is_relocatable &&
         g_strcmp0(elf_strptr(self->elf, names, header.sh_name), ".text") != 0))
      continue;
    g_array_set_size(ranges, elf_ndxscn(section) + 1);
    g_array_index(ranges, EmberRange, ranges->len - 1) =
        (EmberRange){ header.sh_addr, header.sh_addr + header.sh_size };
  }
  return ranges;
}

static void
add_section(EmberElf *self, const char *section_name, EmberSymbolTable *table)
{
  GElf_Shdr header;
  Elf_Scn *section = ember_elf_find_section(self->elf, section_name, &header);
  Elf_Data *data = section != NULL ? elf_getdata(section, NULL) : NULL;
  const EmberText names =
      ember_elf_get_bytes(data != NULL ? elf_getscn(self->elf, header.sh_link) : NULL);
  g_autoptr(GArray) code = list_code_sections(self);
  const char *file = NULL;
  GElf_Ehdr file_header;
  GElf_Sym symbol;

  if (names.length == 0 || names.data[names.length - 1] != '\0' ||
      gelf_getehdr(self->elf, &file_header) == NULL)
    return;
  for (int i = 0; gelf_getsym(data, i, &symbol) != NULL; i++) {
    const char *name = symbol.st_name < names.length ? names.data + symbol.st_name : "";
    const int binding = GELF_ST_BIND(symbol.st_info);
    /* The lowest bit marks a function of Thumb instructions. */
    const guint64 start =
        symbol.st_value - (file_header.e_machine == EM_ARM ? symbol.st_value % 2 : 0);

    if (GELF_ST_TYPE(symbol.st_info) == STT_FILE)
      file = name;
    if (symbol.st_shndx >= code->len || symbol.st_name == 0 || !may_name_code(&symbol, name))
      continue;

    const EmberRange within = g_array_index(code, EmberRange, symbol.st_shndx);

    if (!ember_range_contains(within, start))
      continue;
    ember_symbol_table_add(table,
                           (EmberRange){ start, symbol.st_size != 0
                                                    ? MAX(start, start + symbol.st_size)
                                                    : within.end },
                           (EmberSymbol){ .name = name,
                                          .origin = binding == STB_LOCAL ? file : NULL,
                                          .binding = binding == STB_WEAK     ? EMBER_BINDING_WEAK
                                                     : binding == STB_GLOBAL ? EMBER_BINDING_GLOBAL
                                                                             : EMBER_BINDING_LOCAL,
                                          .lacks_size = symbol.st_size == 0 });
  }
}

void
ember_elf_add_symbols(EmberElf *self, EmberSymbolTable *table)
{
  /* Fedora and its kin keep the symbols that a stripped file does not export in a small ELF file
   * inside it. */
  const EmberText packed =
      ember_elf_get_bytes(ember_elf_find_section(self->elf, ".gnu_debugdata", NULL));

  if (!self->has_symbols && packed.length > 0 && self->embedded == NULL)
    self->embedded = ember_elf_new_unpacked(packed);
  if (self->embedded != NULL)
    add_section(self->embedded, ".symtab", table);
  add_section(self, self->has_symbols ? ".symtab" : ".dynsym", table);
}
