#include "ember-object-private.h"

#include "ember-regular-file.h"
#include "ember-save.h"

#define DELETED_MARK " (deleted)"

EmberObject *
ember_object_new(const EmberFileFinder *finder, const char *path, const char *build_id,
                 GCancellable *cancellable)
{
  EmberObject *self = g_new0(EmberObject, 1);
  const gboolean is_hex = build_id[strspn(build_id, "0123456789abcdef")] == '\0';

  self->search = (EmberObjectSearch){
    finder, cancellable, g_strdup(path), g_strdup(is_hex ? build_id : ""), .downloads = TRUE,
  };
  /* The file was replaced while it ran, so only a build id can vouch for the one that is there. */
  if (g_str_has_suffix(path, DELETED_MARK) && *self->search.build_id != '\0') {
    self->search.other_paths = g_new0(char *, 2);
    self->search.other_paths[0] = g_strndup(path, strlen(path) - strlen(DELETED_MARK));
  }
  self->symbols = &self->own_symbols;
  self->state = EMBER_OBJECT_MISSING;
  return self;
}

void
ember_object_free(EmberObject *self)
{
  g_clear_pointer(&self->function_at, g_hash_table_unref);
  g_clear_pointer(&self->function_of_entry, g_hash_table_unref);
  g_clear_pointer(&self->unwind_table, ember_unwind_table_free);
  g_clear_pointer(&self->debug_info, ember_debug_info_free);
  g_clear_pointer(&self->jit_code, ember_jit_code_free);
  g_clear_pointer(&self->kallsyms.strings, g_string_chunk_free);
  ember_symbol_table_clear(&self->kallsyms.table);
  ember_symbol_table_clear(&self->own_symbols);
  ember_intervals_clear(&self->borders);
  ember_elf_free(self->binary);
  ember_elf_free(self->debug_file);
  g_strfreev(self->search.other_paths);
  g_free(self->search.path);
  g_free(self->search.build_id);
  g_free(self->reference);
  g_free(self->jitdump);
  g_free(self);
}

const char *
ember_object_get_path(const EmberObject *self)
{
  return self->search.path;
}

static void
protect(const EmberElf *file)
{
  if (file != NULL && file->path != NULL)
    ember_save_protect(file->path);
}

static Dwarf_CFI *
get_debug_frames(gpointer data)
{
  EmberDebugInfo *debug_info = ember_object_get_debug_info(data);

  return debug_info != NULL ? ember_debug_info_get_frames(debug_info) : NULL;
}

const EmberElf *
ember_object_get_binary(EmberObject *self)
{
  if (g_once_init_enter(&self->is_opened)) {
    if (self->kind != EMBER_OBJECT_KIND_JIT)
      self->binary = ember_object_search_binary(&self->search);
    protect(self->binary);
    if (self->binary != NULL)
      self->unwind_table = ember_unwind_table_new(self->binary, get_debug_frames, self);
    g_once_init_leave(&self->is_opened, TRUE);
  }
  return self->binary;
}

static EmberDebugInfo *
open_debug_info(const EmberObject *self, EmberElf *file)
{
  g_autoptr(EmberDebugInfo) debug_info = file != NULL ? ember_debug_info_new(file) : NULL;
  g_autofree char *shared_id = NULL;
  const char *shared_name =
      debug_info != NULL ? ember_debug_info_get_shared_name(debug_info, &shared_id) : NULL;

  if (shared_name != NULL) {
    EmberElf *shared = ember_object_search_shared_file(&self->search, file, shared_name, shared_id);

    protect(shared);
    if (shared == NULL || !ember_debug_info_set_shared(debug_info, shared))
      return NULL;
  }
  return g_steal_pointer(&debug_info);
}

void
ember_object_read_files(EmberObject *self)
{
  EmberElf *debug_file =
      ember_object_search_debug_file(&self->search, ember_object_get_binary(self));
  EmberElf *named = debug_file != NULL && (debug_file->has_symbols || self->binary == NULL)
                        ? debug_file
                        : self->binary;

  self->debug_file = debug_file;
  protect(debug_file);
  if (named == NULL) {
    self->state = self->search.met_other_build ? EMBER_OBJECT_CHANGED : EMBER_OBJECT_MISSING;
    return;
  }
  ember_elf_add_symbols(named, &self->own_symbols);
  ember_symbol_table_finish(&self->own_symbols);
  self->debug_info = open_debug_info(
      self, debug_file != NULL && debug_file->has_debug_info ? debug_file : self->binary);
  self->state =
      named->has_symbols || named->has_debug_info ? EMBER_OBJECT_NAMED : EMBER_OBJECT_STRIPPED;
}

/* A file beside the profile comes before one where it was written, as that may by now be another
 * process's. */
static gboolean
read_jit_file(EmberObject *self, const char *recorded,
              gboolean (*add)(EmberJitCode *code, EmberText bytes))
{
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

  ember_file_finder_list_objects(self->search.finder, ember_skip_folders(recorded), paths);
  ember_file_finder_list_objects(self->search.finder, recorded, paths);
  for (guint i = 0; i < paths->len; i++) {
    g_autoptr(GBytes) bytes = ember_regular_file_read(g_ptr_array_index(paths, i));

    if (add(self->jit_code, ember_bytes_get_text(bytes))) {
      ember_save_protect(g_ptr_array_index(paths, i));
      return TRUE;
    }
  }
  return FALSE;
}

static void
read_jit_code(EmberObject *self)
{
  const char *jitdump = g_atomic_pointer_get(&self->jitdump);

  self->jit_code = ember_jit_code_new();
  /* A runtime may write both. The jitdump comes last, so its code wins. */
  if (read_jit_file(self, self->search.path, ember_jit_code_add_map))
    self->state = EMBER_OBJECT_NAMED;
  if (jitdump != NULL && read_jit_file(self, jitdump, ember_jit_code_add_dump))
    self->state = EMBER_OBJECT_NAMED;
  ember_jit_code_finish(self->jit_code);
}

void
ember_object_prepare(EmberObject *self)
{
  static void (*const readers[])(EmberObject * self) = {
    [EMBER_OBJECT_KIND_FILE] = ember_object_read_files,
    [EMBER_OBJECT_KIND_KERNEL] = ember_object_read_kernel,
    [EMBER_OBJECT_KIND_MODULE] = ember_object_read_module,
    [EMBER_OBJECT_KIND_JIT] = read_jit_code,
  };

  if (g_once_init_enter(&self->is_prepared)) {
    readers[self->kind](self);
    g_once_init_leave(&self->is_prepared, TRUE);
  }
}

gboolean
ember_object_depends_on_time(EmberObject *self)
{
  if (g_atomic_pointer_get(&self->jitdump) == NULL)
    return FALSE;
  ember_object_prepare(self);
  return ember_jit_code_depends_on_time(self->jit_code);
}

EmberObjectState
ember_object_get_state(EmberObject *self)
{
  ember_object_prepare(self);
  return self->state;
}

EmberDebugInfo *
ember_object_get_debug_info(EmberObject *self)
{
  ember_object_prepare(self);
  return self->debug_info;
}

EmberSymbolTable *
ember_object_get_symbols(EmberObject *self)
{
  ember_object_prepare(self);
  return self->symbols;
}

const EmberElf *
ember_object_get_layout(EmberObject *self)
{
  ember_object_prepare(self);
  return self->binary != NULL ? self->binary : self->debug_file;
}

const EmberUnwindRule *
ember_object_find_rule(EmberObject *self, EmberMachine machine, guint64 offset)
{
  const EmberElf *binary =
      self->kind == EMBER_OBJECT_KIND_FILE ? ember_object_get_binary(self) : NULL;
  guint64 address;

  if (binary == NULL || binary->machine != machine ||
      !ember_elf_find_address(binary, offset, &address))
    return NULL;
  return ember_unwind_table_find(self->unwind_table, address);
}

static gboolean
find_stub(EmberObject *self, guint64 address, EmberObjectFunction *function)
{
  EmberStub stub;
  EmberRange range;

  if (!ember_elf_find_stub(self->binary, address, &stub))
    return FALSE;

  const EmberSymbol *resolver =
      stub.symbol == NULL ? ember_symbol_table_find(self->symbols, stub.resolver, &range) : NULL;

  *function =
      (EmberObjectFunction){ stub.range, NULL, resolver != NULL ? resolver->name : stub.symbol };
  return TRUE;
}

static gboolean
find_between_borders(EmberObject *self, guint64 address, EmberObjectFunction *function)
{
  const EmberInterval *found;

  if (!self->has_borders) {
    ember_elf_add_borders(self->binary, &self->borders);
    ember_intervals_sort(&self->borders);
    ember_intervals_link(&self->borders);
    self->has_borders = TRUE;
  }
  found = ember_intervals_find(&self->borders, address);
  if (found != NULL)
    function->range = found->range;
  return found != NULL;
}

gboolean
ember_object_find_function(EmberObject *self, guint64 address, EmberObjectFunction *function)
{
  EmberSymbolTable *symbols = ember_object_get_symbols(self);
  const gboolean is_file = self->kind == EMBER_OBJECT_KIND_FILE && self->binary != NULL;
  const gboolean is_kallsyms = symbols != &self->own_symbols;
  EmberRange range;

  *function = (EmberObjectFunction){ { address, address + 1 } };
  if (is_file && find_stub(self, address, function))
    return TRUE;

  const EmberSymbol *symbol = ember_symbol_table_find(symbols, address, &range);

  if (symbol != NULL && (!is_kallsyms || g_strcmp0(symbol->origin, self->origin) == 0)) {
    *function = (EmberObjectFunction){ range, symbol };
    return TRUE;
  }
  return is_file && find_between_borders(self, address, function);
}
