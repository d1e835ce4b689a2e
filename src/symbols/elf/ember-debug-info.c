#include "ember-debug-info.h"

#include "ember-debug-names.h"
#include "ember-line-table.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

/* Entries that are nested deeper are not read. */
#define MAX_DEPTH 512U

typedef struct {
  Dwarf_Die die;
  guint32 parent; /* the copy that it lies in, or EMBER_NONE */
} Copy;

typedef struct {
  Dwarf_Die die;
  GArray *copies; /* of the functions inlined into it; NULL until it is hit */
  EmberIntervals ranges;
} Function;

/* Most functions stand at the top of their unit or in a namespace. Looking into all types and
 * functions takes much longer, so that waits until an address is not found. */
typedef enum {
  SEARCHED_NOTHING,
  SEARCHED_NAMESPACES,
  SEARCHED_ALL,
} Searched;

typedef struct {
  Dwarf_Die die; /* with split DWARF, the skeleton */
  EmberLineTable *lines;
  Searched searched;
  GArray *functions;
  EmberIntervals ranges;
  GHashTable *address_of; /* by a function's definition: where its own code starts */
} Unit;

struct _EmberDebugInfo {
  Dwarf *dwarf;
  Dwarf *shared;
  EmberElf *shared_file;
  Dwarf_CFI *frames;
  GHashTable *units;     /* by Dwarf_CU */
  GHashTable *skeletons; /* the unit that stands for each Dwarf_CU of a split file */

  /* The compiler's index is quick to read, but clang writes none. The other units' ranges are read
   * when an address is not in it. */
  GArray *unit_offsets;
  EmberIntervals indexed;
  EmberIntervals unindexed;
  gboolean has_unindexed;
};

static void
clear_function(gpointer data)
{
  Function *function = data;

  g_clear_pointer(&function->copies, g_array_unref);
  ember_intervals_clear(&function->ranges);
}

static void
free_unit(gpointer data)
{
  Unit *unit = data;

  g_clear_pointer(&unit->lines, ember_line_table_free);
  g_array_unref(unit->functions);
  g_hash_table_unref(unit->address_of);
  ember_intervals_clear(&unit->ranges);
  g_free(unit);
}

/* libdw unpacks each section that it knows as it starts. These are about variables and macros. */
static void
hide_unused_sections(Elf *elf)
{
  static const char *const names[] = { ".debug_loc", ".debug_loclists", ".debug_macro",
                                       ".debug_macinfo", ".debug_pubnames" };

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    GElf_Shdr header;
    Elf_Scn *section = ember_elf_find_section(elf, names[i], &header);

    if (section != NULL) {
      header.sh_type = SHT_NOBITS;
      gelf_update_shdr(section, &header);
    }
  }
}

static Dwarf *
open_dwarf(const EmberElf *file)
{
  if (elf_getident(file->elf, NULL)[EI_DATA] != ELFDATA2LSB)
    return NULL;
  hide_unused_sections(file->elf);
  return dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
}

static void
add_unit_range(EmberDebugInfo *self, EmberIntervals *ranges, EmberRange range, Dwarf_Off unit)
{
  if (!ember_range_is_linked(range))
    return;
  ember_intervals_add(ranges, range, self->unit_offsets->len);
  g_array_append_val(self->unit_offsets, unit);
}

static void
read_index(EmberDebugInfo *self)
{
  Dwarf_Aranges *index;
  size_t length;

  if (dwarf_getaranges(self->dwarf, &index, &length) != 0)
    return;
  for (size_t i = 0; i < length; i++) {
    Dwarf_Addr start;
    Dwarf_Word size;
    Dwarf_Off unit;

    if (dwarf_getarangeinfo(dwarf_onearange(index, i), &start, &size, &unit) == 0)
      add_unit_range(self, &self->indexed, (EmberRange){ start, start + size }, unit);
  }
  ember_intervals_sort(&self->indexed);
  ember_intervals_link(&self->indexed);
}

EmberDebugInfo *
ember_debug_info_new(EmberElf *file)
{
  Dwarf *dwarf = file->is_relocatable ? NULL : open_dwarf(file);
  EmberDebugInfo *self;

  if (dwarf == NULL)
    return NULL;
  self = g_new0(EmberDebugInfo, 1);
  self->dwarf = dwarf;
  self->frames = dwarf_getcfi(dwarf);
  self->units = g_hash_table_new_full(NULL, NULL, NULL, free_unit);
  self->skeletons = g_hash_table_new(NULL, NULL);
  self->unit_offsets = g_array_new(FALSE, FALSE, sizeof(Dwarf_Off));
  read_index(self);
  return self;
}

void
ember_debug_info_free(EmberDebugInfo *self)
{
  g_hash_table_unref(self->units);
  g_hash_table_unref(self->skeletons);
  g_array_unref(self->unit_offsets);
  ember_intervals_clear(&self->indexed);
  ember_intervals_clear(&self->unindexed);
  dwarf_end(self->dwarf);
  dwarf_end(self->shared);
  ember_elf_free(self->shared_file);
  g_free(self);
}

const char *
ember_debug_info_get_shared_name(EmberDebugInfo *self, char **build_id)
{
  const char *name;
  const void *id;
  const gssize length = dwelf_dwarf_gnu_debugaltlink(self->dwarf, &name, &id);

  if (length <= 0)
    return NULL;
  *build_id = ember_build_id_to_text((EmberText){ id, length });
  return name;
}

gboolean
ember_debug_info_set_shared(EmberDebugInfo *self, EmberElf *file)
{
  const char *name;
  const void *id;

  self->shared_file = file;
  self->shared = open_dwarf(file);
  if (self->shared == NULL || dwelf_dwarf_gnu_debugaltlink(self->shared, &name, &id) != 0)
    return FALSE;
  dwarf_setalt(self->dwarf, self->shared);
  return TRUE;
}

Dwarf_CFI *
ember_debug_info_get_frames(EmberDebugInfo *self)
{
  return self->frames;
}

/* Gives the ranges of @die in turn. @at starts at 0. */
static gboolean
take_range(Dwarf_Die *die, ptrdiff_t *at, Dwarf_Addr *base, EmberRange *range)
{
  while ((*at = dwarf_ranges(die, *at, base, &range->start, &range->end)) > 0) {
    if (ember_range_is_linked(*range))
      return TRUE;
  }
  return FALSE;
}

/* Returns where the first begins, or 0 if it has none. */
static guint64
add_ranges(EmberIntervals *ranges, Dwarf_Die *die, guint32 value)
{
  guint64 first = 0;
  Dwarf_Addr base;
  EmberRange range;

  for (ptrdiff_t at = 0; take_range(die, &at, &base, &range);) {
    ember_intervals_add(ranges, range, value);
    first = first != 0 ? first : range.start;
  }
  return first;
}

static void
read_unindexed(EmberDebugInfo *self)
{
  g_autoptr(GHashTable) indexed = g_hash_table_new(NULL, NULL);
  Dwarf_CU *unit = NULL;
  Dwarf_Die die;
  guint8 type;

  for (guint i = 0; i < self->unit_offsets->len; i++)
    g_hash_table_add(indexed, GSIZE_TO_POINTER(g_array_index(self->unit_offsets, Dwarf_Off, i)));
  while (dwarf_get_units(self->dwarf, unit, &unit, NULL, &type, &die, NULL) == 0) {
    Dwarf_Addr base;
    EmberRange range;

    if ((type != DW_UT_compile && type != DW_UT_skeleton) ||
        g_hash_table_contains(indexed, GSIZE_TO_POINTER(dwarf_dieoffset(&die))))
      continue;
    for (ptrdiff_t at = 0; take_range(&die, &at, &base, &range);)
      add_unit_range(self, &self->unindexed, range, dwarf_dieoffset(&die));
  }
  ember_intervals_sort(&self->unindexed);
  ember_intervals_link(&self->unindexed);
  self->has_unindexed = TRUE;
}

static Unit *
get_unit(EmberDebugInfo *self, Dwarf_CU *key)
{
  Unit *unit = g_hash_table_lookup(self->units, key);

  if (unit == NULL)
    unit = g_hash_table_lookup(self->skeletons, key);
  if (unit != NULL)
    return unit;
  unit = g_new0(Unit, 1);
  dwarf_cu_info(key, NULL, NULL, &unit->die, NULL, NULL, NULL, NULL);
  unit->functions = g_array_new(FALSE, FALSE, sizeof(Function));
  g_array_set_clear_func(unit->functions, clear_function);
  unit->address_of = g_hash_table_new(NULL, NULL);
  g_hash_table_insert(self->units, key, unit);
  return unit;
}

static Unit *
find_unit(EmberDebugInfo *self, guint64 address)
{
  const EmberInterval *found = ember_intervals_find(&self->indexed, address);
  Dwarf_Die die;

  if (found == NULL && !self->has_unindexed)
    read_unindexed(self);
  if (found == NULL)
    found = ember_intervals_find(&self->unindexed, address);
  if (found == NULL ||
      dwarf_offdie(self->dwarf, g_array_index(self->unit_offsets, Dwarf_Off, found->value), &die) ==
          NULL)
    return NULL;
  return die.cu != NULL ? get_unit(self, die.cu) : NULL;
}

static const char *
get_string(Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

/* Returns 0 if @attribute is NULL. */
static guint32
get_line(Dwarf_Attribute *attribute)
{
  Dwarf_Word line;

  return dwarf_formudata(attribute, &line) == 0 && line <= G_MAXUINT32 ? line : 0;
}

static EmberLineTable *
get_lines(Unit *unit)
{
  Dwarf_Attribute attribute;
  Dwarf_Word offset;

  if (unit->lines != NULL || unit->die.cu == NULL ||
      dwarf_formudata(dwarf_attr(&unit->die, DW_AT_stmt_list, &attribute), &offset) != 0)
    return unit->lines;

  Elf *elf = dwarf_getelf(dwarf_cu_getdwarf(unit->die.cu));
  const EmberLineSections sections = {
    ember_elf_get_bytes(ember_elf_find_section(elf, ".debug_line", NULL)),
    ember_elf_get_bytes(ember_elf_find_section(elf, ".debug_line_str", NULL)),
    ember_elf_get_bytes(ember_elf_find_section(elf, ".debug_str", NULL)),
  };

  unit->lines = ember_line_table_new(&sections, offset, get_string(&unit->die, DW_AT_comp_dir));
  return unit->lines;
}

/* A file's number counts in the unit that has the attribute, which may be NULL. */
static const char *
get_file(EmberDebugInfo *self, Dwarf_Attribute *attribute)
{
  Dwarf_Word index;
  EmberLineTable *lines =
      dwarf_formudata(attribute, &index) == 0 ? get_lines(get_unit(self, attribute->cu)) : NULL;

  return lines != NULL ? ember_line_table_get_file(lines, index) : NULL;
}

/* libdw opens the file that a skeleton names, whatever it is. */
static gboolean
has_split_file(Dwarf_Die *skeleton)
{
  const char *name = get_string(skeleton, DW_AT_dwo_name);
  const char *folder = get_string(skeleton, DW_AT_comp_dir);

  if (name == NULL)
    name = get_string(skeleton, DW_AT_GNU_dwo_name);
  if (name == NULL)
    return FALSE;

  g_autofree char *path =
      g_build_filename(name[0] == '/' || folder == NULL ? "" : folder, name, NULL);

  return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* The entry below which the unit's functions are. */
static gboolean
find_root(EmberDebugInfo *self, Unit *unit, Dwarf_Die *root)
{
  guint8 type = 0;

  *root = unit->die;
  if (dwarf_cu_info(unit->die.cu, NULL, &type, NULL, NULL, NULL, NULL, NULL) != 0)
    return FALSE;
  if (type != DW_UT_skeleton)
    return TRUE;
  if (!has_split_file(&unit->die) ||
      dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, root, NULL, NULL, NULL) != 0 ||
      root->cu == NULL)
    return FALSE;
  g_hash_table_insert(self->skeletons, root->cu, unit);
  return TRUE;
}

/* Visits the entries below a root, each before those inside it. */
typedef struct {
  Dwarf_Die path[MAX_DEPTH];
  guint depth;
} Walk;

static Dwarf_Die *
start_walk(Walk *walk, Dwarf_Die *root)
{
  walk->depth = 0;
  return dwarf_child(root, &walk->path[0]) == 0 ? &walk->path[0] : NULL;
}

static Dwarf_Die *
continue_walk(Walk *walk, gboolean enters)
{
  Dwarf_Die *path = walk->path;

  if (enters && walk->depth + 1 < MAX_DEPTH &&
      dwarf_child(&path[walk->depth], &path[walk->depth + 1]) == 0)
    return &path[++walk->depth];
  while (dwarf_siblingof(&path[walk->depth], &path[walk->depth]) != 0) {
    if (walk->depth == 0)
      return NULL;
    walk->depth--;
  }
  return &path[walk->depth];
}

/* The entry that a function's own code and its copies all refer to. */
static gconstpointer
identify(Dwarf_Die *die)
{
  Dwarf_Attribute attribute;
  Dwarf_Die origin;

  return dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attribute), &origin) != NULL
             ? origin.addr
             : die->addr;
}

static void
list_functions(EmberDebugInfo *self, Unit *unit)
{
  Dwarf_Die root;
  Walk walk;

  unit->searched++;
  g_array_set_size(unit->functions, 0);
  ember_intervals_clear(&unit->ranges);
  for (Dwarf_Die *die = find_root(self, unit, &root) ? start_walk(&walk, &root) : NULL;
       die != NULL;) {
    const int tag = dwarf_tag(die);
    const guint64 start =
        tag == DW_TAG_subprogram ? add_ranges(&unit->ranges, die, unit->functions->len) : 0;

    if (start != 0) {
      g_array_append_vals(unit->functions, &(Function){ *die }, 1);
      g_hash_table_insert(unit->address_of, (gpointer) identify(die), GSIZE_TO_POINTER(start));
    }
    die = continue_walk(&walk, unit->searched == SEARCHED_ALL || tag == DW_TAG_namespace ||
                                   tag == DW_TAG_module);
  }
  ember_intervals_sort(&unit->ranges);
  ember_intervals_link(&unit->ranges);
}

static void
list_copies(Function *function)
{
  guint32 parents[MAX_DEPTH + 1] = { EMBER_NONE }; /* by depth: the copy around the entries there */
  Walk walk;

  function->copies = g_array_new(FALSE, FALSE, sizeof(Copy));
  for (Dwarf_Die *die = start_walk(&walk, &function->die); die != NULL;) {
    const int tag = dwarf_tag(die);
    guint32 parent = parents[walk.depth];

    if (tag == DW_TAG_inlined_subroutine) {
      g_array_append_vals(function->copies, &(Copy){ *die, parent }, 1);
      parent = function->copies->len - 1;
      add_ranges(&function->ranges, die, parent);
    }
    parents[walk.depth + 1] = parent;
    die = continue_walk(&walk, tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block ||
                                   tag == DW_TAG_try_block || tag == DW_TAG_catch_block);
  }
  ember_intervals_sort(&function->ranges);
  ember_intervals_link(&function->ranges);
}

static Function *
find_function(EmberDebugInfo *self, guint64 address)
{
  Unit *unit = find_unit(self, address);
  const EmberInterval *found;

  if (unit == NULL)
    return NULL;
  while ((found = ember_intervals_find(&unit->ranges, address)) == NULL &&
         unit->searched != SEARCHED_ALL)
    list_functions(self, unit);
  return found != NULL ? &g_array_index(unit->functions, Function, found->value) : NULL;
}

/* A copy comes after the one that it lies in, so the last that holds @address is the innermost. */
static guint32
find_innermost_copy(const Function *function, guint64 address)
{
  guint32 innermost = EMBER_NONE;

  for (const EmberInterval *found = ember_intervals_find(&function->ranges, address); found != NULL;
       found = ember_intervals_find_next(&function->ranges, found, address)) {
    if (innermost == EMBER_NONE || found->value > innermost)
      innermost = found->value;
  }
  return innermost;
}

void
ember_debug_info_find_scopes(EmberDebugInfo *self, guint64 address, GArray *scopes)
{
  Function *function = find_function(self, address);

  g_array_set_size(scopes, 0);
  if (function == NULL)
    return;
  if (function->copies == NULL)
    list_copies(function);
  g_array_append_vals(scopes, &(EmberDebugScope){ function->die, identify(&function->die) }, 1);
  for (guint32 id = find_innermost_copy(function, address); id != EMBER_NONE;) {
    Copy *copy = &g_array_index(function->copies, Copy, id);
    EmberDebugScope scope = { copy->die, identify(&copy->die) };
    Dwarf_Attribute attribute;

    scope.call_file = get_file(self, dwarf_attr(&copy->die, DW_AT_call_file, &attribute));
    scope.call_line = get_line(dwarf_attr(&copy->die, DW_AT_call_line, &attribute));
    g_array_insert_val(scopes, 1, scope);
    id = copy->parent;
  }
}

static gboolean
is_cpp(Dwarf_Die *die)
{
  Dwarf_Die root;
  const int language = dwarf_diecu(die, &root, NULL, NULL) != NULL ? dwarf_srclang(&root) : -1;

  return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
         language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

EmberDefinition
ember_debug_info_define(EmberDebugInfo *self, const EmberDebugScope *scope)
{
  Dwarf_Die die = scope->die;
  Dwarf_Die placed = die;
  Dwarf_Attribute attribute;
  EmberDefinition definition = { .name = dwarf_diename(&die), .is_cpp = is_cpp(&die) };
  const Unit *unit = get_unit(self, die.cu);

  if (dwarf_attr_integrate(&die, DW_AT_linkage_name, &attribute) != NULL ||
      dwarf_attr_integrate(&die, DW_AT_MIPS_linkage_name, &attribute) != NULL)
    definition.symbol = dwarf_formstring(&attribute);

  /* GCC gives no place for a lambda's function or an implicit constructor, but for their class. */
  if (!dwarf_hasattr_integrate(&die, DW_AT_decl_file) && definition.is_cpp)
    ember_debug_find_placed_scope(&die, &placed);
  definition.file = get_file(self, dwarf_attr_integrate(&placed, DW_AT_decl_file, &attribute));
  definition.line = get_line(dwarf_attr_integrate(&placed, DW_AT_decl_line, &attribute));
  definition.address = GPOINTER_TO_SIZE(g_hash_table_lookup(unit->address_of, scope->function));
  return definition;
}

guint32
ember_debug_info_find_line(EmberDebugInfo *self, guint64 address, const char **file)
{
  Unit *unit = find_unit(self, address);
  EmberLineTable *lines = unit != NULL ? get_lines(unit) : NULL;

  return lines != NULL ? ember_line_table_find(lines, address, file) : 0;
}
