/* Keeps a recording's objects, and tells the profile about them at the end. */
#include "ember-symbolizer-private.h"

#include <glib/gi18n.h>

/* No tool makes a longer one. */
#define MAX_BUILD_ID_BYTES 64U

EmberSymbolizer *
ember_symbolizer_new(EmberBuilder *builder, const EmberSymbolOptions *options,
                     const char *profile_path, GCancellable *cancellable)
{
  EmberSymbolizer *self = g_new0(EmberSymbolizer, 1);

  self->builder = builder;
  self->finder = ember_file_finder_new(options, profile_path);
  self->cancellable = cancellable;
  self->profile_path = g_strdup(profile_path);
  self->writing_times = ember_get_writing_times(profile_path ?: "");
  self->folds_inlined = options->fold_inlined;
  g_mutex_init(&self->lock);
  self->of_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  self->objects = g_ptr_array_new_with_free_func((GDestroyNotify) ember_object_free);
  self->locations = g_array_new(FALSE, FALSE, sizeof(guint32));
  self->scopes = g_array_new(FALSE, FALSE, sizeof(EmberDebugScope));
  return self;
}

void
ember_symbolizer_free(EmberSymbolizer *self)
{
  g_hash_table_unref(self->of_key);
  g_ptr_array_unref(self->objects);
  ember_file_finder_free(self->finder);
  g_array_unref(self->locations);
  g_array_unref(self->scopes);
  g_mutex_clear(&self->lock);
  g_free(self->profile_path);
  g_free(self);
}

/* Call it with the lock held. @place, an address or an inode, tells namesakes apart. @is_new says
 * whether the caller must fill in the rest. */
static EmberObject *
add_object(EmberSymbolizer *self, EmberObjectKind kind, const char *path, EmberText build_id,
           guint64 place, gboolean *is_new)
{
  g_autofree char *id = ember_build_id_to_text(
      (EmberText){ build_id.data, MIN(build_id.length, MAX_BUILD_ID_BYTES) });
  g_autofree char *key = g_strdup_printf("%d %s %" G_GINT64_MODIFIER "x %s", kind, id, place, path);
  EmberObject *object = g_hash_table_lookup(self->of_key, key);

  *is_new = object == NULL;
  if (object != NULL)
    return object;
  object = ember_object_new(self->finder, path, id[strspn(id, "0")] != '\0' ? id : "",
                            self->cancellable);
  object->kind = kind;
  object->search.is_local = self->is_local;
  g_hash_table_insert(self->of_key, g_steal_pointer(&key), object);
  g_ptr_array_add(self->objects, object);
  return object;
}

EmberObject *
ember_symbolizer_add_file(EmberSymbolizer *self, const char *path, EmberText build_id)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  gboolean is_new;

  return add_object(self, EMBER_OBJECT_KIND_FILE, path, build_id, 0, &is_new);
}

EmberObject *
ember_symbolizer_add_mapped_file(EmberSymbolizer *self, const char *path,
                                 const EmberMappedFile *mapped)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  gboolean is_new;
  /* A file that was replaced during the recording is another object. */
  EmberObject *object = add_object(self, EMBER_OBJECT_KIND_FILE, path, EMBER_TEXT(""),
                                   mapped->inode ^ (guint64) mapped->generation << 32, &is_new);

  if (is_new)
    object->search.mapped = *mapped;
  return object;
}

gboolean
ember_symbolizer_was_replaced(const EmberSymbolizer *self, const char *path,
                              const EmberMappedFile *mapped)
{
  return ember_mapped_file_was_replaced(mapped, path, self->writing_times);
}

EmberObject *
ember_symbolizer_add_chosen_file(EmberSymbolizer *self, const char *path,
                                 const EmberMappedFile *mapped)
{
  EmberObject *object = ember_symbolizer_add_mapped_file(self, path, mapped);

  object->search.is_chosen = TRUE;
  return object;
}

EmberObject *
ember_symbolizer_add_build(EmberSymbolizer *self, EmberText path, EmberText build_id)
{
  char bytes[MAX_BUILD_ID_BYTES];

  if (path.length == 0 || build_id.length == 0 || build_id.length % 2 != 0 ||
      build_id.length > 2 * sizeof bytes)
    return NULL;
  for (gsize i = 0; i < build_id.length; i += 2) {
    if (!g_ascii_isxdigit(build_id.data[i]) || !g_ascii_isxdigit(build_id.data[i + 1]))
      return NULL;
    bytes[i / 2] = (char) (16 * g_ascii_xdigit_value(build_id.data[i]) +
                           g_ascii_xdigit_value(build_id.data[i + 1]));
  }

  g_autofree char *text = g_strndup(path.data, path.length);
  EmberObject *object =
      ember_symbolizer_add_file(self, text, (EmberText){ bytes, build_id.length / 2 });

  object->is_mentioned = *object->search.build_id != '\0';
  return object->is_mentioned ? object : NULL;
}

/* Where distributions keep the uncompressed kernel. */
static GStrv
list_vmlinux_paths(const char *release)
{
  static const char *const patterns[] = {
    "/usr/lib/debug/boot/vmlinux-%s",
    "/usr/lib/debug/lib/modules/%s/vmlinux",
    "/lib/modules/%s/build/vmlinux",
    "/boot/vmlinux-%s",
  };
  GStrv paths = g_new0(char *, G_N_ELEMENTS(patterns) + 1);

  for (gsize i = 0; i < G_N_ELEMENTS(patterns); i++)
    paths[i] = g_strdup_printf(patterns[i], release != NULL ? release : "");
  return paths;
}

EmberObject *
ember_symbolizer_add_kernel(EmberSymbolizer *self, EmberText build_id, const char *release,
                            const char *reference, guint64 address)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  gboolean is_new;
  EmberObject *kernel =
      add_object(self, EMBER_OBJECT_KIND_KERNEL, EMBER_KERNEL_OBJECT, build_id, address, &is_new);

  if (is_new) {
    kernel->reference = g_strdup(reference != NULL && *reference != '\0' ? reference : "_text");
    kernel->reference_address = address;
    kernel->search.other_paths = list_vmlinux_paths(release);
    kernel->search.is_local = ember_kernel_is_running(kernel->search.build_id, release);
    self->is_local = kernel->search.is_local;
  }
  return kernel;
}

/* "[snd_hda]" for "/lib/modules/6.1/snd-hda.ko.xz". */
static char *
make_module_name(const char *path)
{
  const char *name = ember_skip_folders(path);
  GString *text = g_string_new("[");

  for (name += *name == '['; g_ascii_isalnum(*name) || *name == '_' || *name == '-'; name++)
    g_string_append_c(text, *name == '-' ? '_' : *name);
  return g_string_free(g_string_append_c(text, ']'), FALSE);
}

EmberObject *
ember_symbolizer_add_module(EmberSymbolizer *self, EmberObject *kernel, const char *path,
                            EmberText build_id, guint64 start)
{
  g_return_val_if_fail(kernel != NULL && kernel->kind == EMBER_OBJECT_KIND_KERNEL, NULL);

  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  gboolean is_new;
  EmberObject *module = add_object(self, EMBER_OBJECT_KIND_MODULE, path, build_id, start, &is_new);

  if (is_new) {
    module->reference = make_module_name(path);
    module->reference_address = start;
    module->kernel = kernel;
  }
  return module;
}

EmberObject *
ember_symbolizer_add_jit(EmberSymbolizer *self, guint32 pid, const char *jitdump)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  g_autofree char *path = g_strdup_printf("/tmp/perf-%u.map", pid);
  gboolean is_new;
  EmberObject *jit = add_object(self, EMBER_OBJECT_KIND_JIT, path, EMBER_TEXT(""), 0, &is_new);

  if (jitdump != NULL && g_atomic_pointer_get(&jit->jitdump) == NULL)
    g_atomic_pointer_set(&jit->jitdump, g_strdup(jitdump));
  return jit;
}

gboolean
ember_object_has_own_addresses(EmberObject *self)
{
  return self->kind != EMBER_OBJECT_KIND_MODULE && self->symbols == &self->own_symbols &&
         ember_object_get_layout(self) != NULL;
}

static EmberObjectInfo
describe_object(EmberObject *object)
{
  const EmberElf *file = ember_object_get_layout(object);

  /* With the id of the file that was used, a later rebuild is noticed where none was recorded. */
  return (EmberObjectInfo){
    .path = g_utf8_make_valid(object->search.path, -1),
    .build_id = g_strdup(file != NULL ? file->build_id : object->search.build_id),
    .state = object->state,
    .has_own_addresses = ember_object_has_own_addresses(object),
  };
}

static void
warn(EmberSymbolizer *self, const char *sentence)
{
  g_autofree char *name = g_filename_display_name(self->profile_path ?: "");
  g_autofree char *message = g_strdup_printf("%s: %s", name, sentence);

  ember_builder_add_warning(self->builder, message);
}

static void
warn_of_objects(EmberSymbolizer *self, const GArray *objects, EmberObjectState state)
{
  const char *first = NULL;
  g_autofree char *sentence = NULL;
  guint n_others = 0;

  for (guint i = 0; i < objects->len; i++) {
    const EmberObjectInfo *object = &g_array_index(objects, EmberObjectInfo, i);

    if (object->state == state && first == NULL)
      first = object->path;
    else if (object->state == state)
      n_others++;
  }
  if (first == NULL)
    return;
  if (state == EMBER_OBJECT_CHANGED && n_others == 0)
    sentence = g_strdup_printf(_("%s has changed since it was recorded, so its functions have no "
                                 "names"),
                               first);
  else if (state == EMBER_OBJECT_CHANGED)
    sentence = g_strdup_printf(ngettext("%s and %u more object have changed since they were "
                                        "recorded, so their functions have no names",
                                        "%s and %u more objects have changed since they were "
                                        "recorded, so their functions have no names",
                                        n_others),
                               first, n_others);
  else if (n_others == 0)
    sentence = g_strdup_printf(_("the symbols of %s were not found"), first);
  else
    sentence =
        g_strdup_printf(ngettext("the symbols of %s and %u more object were not found",
                                 "the symbols of %s and %u more objects were not found", n_others),
                        first, n_others);
  warn(self, sentence);
}

void
ember_symbolizer_finish(EmberSymbolizer *self)
{
  EmberDebuginfod *debuginfod = ember_file_finder_get_debuginfod(self->finder);
  g_autoptr(GArray) objects = ember_object_infos_new();

  for (guint i = 0; i < self->objects->len; i++) {
    EmberObject *object = g_ptr_array_index(self->objects, i);

    if (object->function_at != NULL)
      g_array_append_vals(objects, (EmberObjectInfo[]){ describe_object(object) }, 1);
  }
  warn_of_objects(self, objects, EMBER_OBJECT_CHANGED);
  warn_of_objects(self, objects, EMBER_OBJECT_MISSING);
  for (guint i = 0; i < self->objects->len; i++) {
    const EmberObject *object = g_ptr_array_index(self->objects, i);

    if (object->is_mentioned && object->function_at == NULL) {
      const EmberObjectInfo info = { g_utf8_make_valid(object->search.path, -1),
                                     g_strdup(object->search.build_id),
                                     object->is_prepared ? object->state : EMBER_OBJECT_NAMED };

      g_array_append_val(objects, info);
    }
  }
  if (objects->len > 0)
    ember_builder_set_objects(self->builder, objects);
  if (debuginfod != NULL && ember_debuginfod_get_problem(debuginfod) != NULL)
    warn(self, ember_debuginfod_get_problem(debuginfod));
}
