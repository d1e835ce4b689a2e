/* One ELF file: a program, a library, or the debug information that was split from one.
 *
 * The file is mapped, so that only the pages that are looked at are read. Keep it no longer than a
 * job: a linker makes a new file, but cp would shorten this one under the mapping. */
#pragma once

#include "ember-symbol-table.h"

#include <gelf.h>

typedef enum {
  EMBER_MACHINE_OTHER,
  EMBER_MACHINE_X86_64,
  EMBER_MACHINE_AARCH64,
} EmberMachine;

/* A stretch of code that is loaded from the file. */
typedef struct {
  EmberRange range;
  guint64 offset; /* in the file that has the code */
} EmberSegment;

typedef struct _EmberElf EmberElf;

/* The fields are public and read-only. */
struct _EmberElf {
  Elf *elf;
  char *path;     /* NULL if it is in memory */
  char *build_id; /* in hexadecimal; "" if it has none */
  EmberMachine machine;
  GArray *segments;
  guint64 base;            /* the address of its first segment, be that code or not */
  gboolean is_relocatable; /* as a kernel module is; its addresses count from its .text */
  gboolean has_code;
  gboolean has_symbols; /* more than those that it exports */
  gboolean has_debug_info;

  /* Private. */
  EmberText image;
  gpointer owned_image;
  GArray *stub_sections; /* GElf_Shdr */
  EmberElf *embedded;
};

/* These return NULL unless it is ELF code or debug information. The second takes over @image,
 * and the third reads gzip, xz and zstd. */
EmberElf *ember_elf_open(const char *path);
EmberElf *ember_elf_new_take(gpointer image, gsize size);
EmberElf *ember_elf_new_unpacked(EmberText packed);
void ember_elf_free(EmberElf *self);

char *ember_build_id_to_text(EmberText bytes);
/* Whether it has the build id that a profile gives as @recorded, which is not empty. */
gboolean ember_elf_is_build(const EmberElf *self, const char *recorded);

/* The section with this name if the file holds its bytes, or NULL. @header may be NULL. */
Elf_Scn *ember_elf_find_section(Elf *elf, const char *name, GElf_Shdr *header);
/* Empty if @section is NULL. */
EmberText ember_elf_get_bytes(Elf_Scn *section);

/* These convert between a place in the file and an address, and return FALSE outside of code. Like
 * the next two, they only read, and so are for any thread. */
gboolean ember_elf_find_address(const EmberElf *self, guint64 offset, guint64 *address);
gboolean ember_elf_find_offset(const EmberElf *self, guint64 address, guint64 *offset);
/* The bytes of the file from @address on; empty outside of code. */
EmberText ember_elf_get_code(const EmberElf *self, guint64 address);
/* The section of the procedure linkage table that holds @address, or NULL. */
const GElf_Shdr *ember_elf_find_stub_section(const EmberElf *self, guint64 address);

/* Adds its symbols of code: all that it has, else those that it exports. Their names last as long
 * as the file. */
void ember_elf_add_symbols(EmberElf *self, EmberSymbolTable *table);

/* A stub through which code calls another object's function. */
typedef struct {
  EmberRange range;
  const char *symbol; /* of that function; NULL if a resolver of this file picks it */
  guint64 resolver;
} EmberStub;

gboolean ember_elf_find_stub(EmberElf *self, guint64 address, EmberStub *stub);

/* Adds the range of each function that has an entry in the unwind tables. */
void ember_elf_add_borders(EmberElf *self, EmberIntervals *borders);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberElf, ember_elf_free)
