/* Finds the symbols of the recorded kernel and its modules. Each boot puts them at other addresses,
 * so they are moved by how far one known symbol, or a module's start, has moved. */
#include "ember-object-private.h"

#include "ember-cursor.h"
#include "ember-kallsyms.h"
#include "ember-regular-file.h"
#include "ember-save.h"

#include <sys/utsname.h>

#define RUNNING_SYMBOLS "/proc/kallsyms"
#define PAGE_BYTES 4096U

/* For the kernel's own files, which give no size. */
static GBytes *
read_system_file(const char *path)
{
  char *contents;
  gsize length;

  return g_file_get_contents(path, &contents, &length, NULL) ? g_bytes_new_take(contents, length)
                                                             : NULL;
}

/* Whether a file of ELF notes has @build_id. */
static gboolean
has_build_note(const char *path, const char *build_id)
{
  g_autoptr(GBytes) bytes = read_system_file(path);

  for (EmberCursor notes = { ember_bytes_get_text(bytes) }; notes.rest.length > 0;) {
    const guint64 name_size = ember_cursor_read(&notes, 4);
    const guint64 size = ember_cursor_read(&notes, 4);
    const guint64 type = ember_cursor_read(&notes, 4);
    const EmberText name = ember_cursor_take(&notes, name_size + -name_size % 4);
    g_autofree char *content = ember_build_id_to_text(ember_cursor_take(&notes, size));

    if (type == NT_GNU_BUILD_ID && ember_text_has_prefix(name, "GNU"))
      return g_str_equal(content, build_id);
    ember_cursor_take(&notes, -size % 4);
  }
  return FALSE;
}

gboolean
ember_kernel_is_running(const char *build_id, const char *release)
{
  struct utsname system;

  if (*build_id != '\0')
    return has_build_note("/sys/kernel/notes", build_id);
  return release != NULL && uname(&system) == 0 && g_str_equal(system.release, release);
}

static gboolean
find_bias(const EmberObject *kernel, const EmberSymbolTable *table, guint64 *bias)
{
  const guint64 address = ember_symbol_table_find_address(table, kernel->reference);

  *bias = address - kernel->reference_address;
  return address != 0 && kernel->reference_address != 0;
}

/* Nothing in a list of symbols says which build it is of. Unless that @is_known in another way, it
 * must at least have the reference symbol where it was recorded. */
static gboolean
try_kallsyms(EmberObject *kernel, GBytes *bytes, gboolean is_known)
{
  EmberKernelSymbols *kallsyms = &kernel->kallsyms;

  ember_kallsyms_parse(ember_bytes_get_text(bytes), &kallsyms->table, kallsyms->strings);
  if (find_bias(kernel, &kallsyms->table, &kallsyms->bias) && (is_known || kallsyms->bias == 0))
    return TRUE;
  ember_symbol_table_clear(&kallsyms->table);
  g_string_chunk_clear(kallsyms->strings);
  return FALSE;
}

static gboolean
try_kallsyms_files(EmberObject *kernel, const GPtrArray *paths, gboolean is_known)
{
  for (guint i = 0; i < paths->len; i++) {
    g_autoptr(GBytes) bytes = ember_regular_file_read(g_ptr_array_index(paths, i));

    if (try_kallsyms(kernel, bytes, is_known)) {
      ember_save_protect(g_ptr_array_index(paths, i));
      return TRUE;
    }
  }
  return FALSE;
}

static void
read_kallsyms(EmberObject *kernel)
{
  const EmberObjectSearch *search = &kernel->search;
  g_autoptr(GBytes) running = search->is_local ? read_system_file(RUNNING_SYMBOLS) : NULL;
  g_autoptr(GPtrArray) cached = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) copied = g_ptr_array_new_with_free_func(g_free);

  kernel->kallsyms.strings = g_string_chunk_new(1U << 16);
  kernel->kallsyms.is_running = try_kallsyms(kernel, running, *search->build_id != '\0');
  if (kernel->kallsyms.is_running)
    return;
  ember_file_finder_list_builds(search->finder, search->build_id, "kallsyms", cached);
  ember_file_finder_list_objects(search->finder, "kallsyms", copied);
  if (!try_kallsyms_files(kernel, cached, TRUE))
    try_kallsyms_files(kernel, copied, FALSE);
}

/* The table is empty if they were not found. */
static EmberKernelSymbols *
get_kallsyms(EmberObject *kernel)
{
  if (g_once_init_enter(&kernel->kallsyms.is_read)) {
    read_kallsyms(kernel);
    g_once_init_leave(&kernel->kallsyms.is_read, TRUE);
  }
  return &kernel->kallsyms;
}

void
ember_object_read_kernel(EmberObject *self)
{
  EmberKernelSymbols *kallsyms = get_kallsyms(self);

  /* vmlinux also has lines and inlined functions, but is hundreds of megabytes to download. */
  self->search.downloads = kallsyms->table.ranges.length == 0;
  if (*self->search.build_id != '\0')
    ember_object_read_files(self);
  if (find_bias(self, &self->own_symbols, &self->bias))
    return;
  g_clear_pointer(&self->debug_info, ember_debug_info_free);
  self->symbols = &kallsyms->table;
  self->bias = kallsyms->bias;
  self->state = kallsyms->table.ranges.length > 0 ? EMBER_OBJECT_NAMED : EMBER_OBJECT_MISSING;
}

/* Whether the module that is loaded is of the recorded build. */
static gboolean
is_loaded(const EmberObject *self)
{
  g_autofree char *path = g_strdup_printf("/sys/module/%.*s/notes/.note.gnu.build-id",
                                          (int) strlen(self->reference) - 2, self->reference + 1);

  return has_build_note(path, self->search.build_id);
}

void
ember_object_read_module(EmberObject *self)
{
  EmberKernelSymbols *kallsyms = get_kallsyms(self->kernel);
  const guint64 start = ember_kallsyms_find_module(&kallsyms->table, self->reference);
  const gboolean is_in_place = kallsyms->bias == 0 && start - self->reference_address < PAGE_BYTES;

  if (start != 0 &&
      (kallsyms->is_running && *self->search.build_id != '\0' ? is_loaded(self) : is_in_place)) {
    self->symbols = &kallsyms->table;
    self->origin = self->reference;
    self->bias = is_in_place ? 0 : start - self->reference_address;
    self->state = EMBER_OBJECT_NAMED;
  } else if (*self->search.build_id != '\0') {
    ember_object_read_files(self);
    self->bias = -self->reference_address;
  }
}
