#include "ember-perf-tasks.h"

#include <sys/sysmacros.h>

#define KERNEL_NAME "[kernel.kallsyms]"
#define IDLE_THREAD 0U
/* The part of an MMAP2 record that has a device and an inode, or else a build id. */
#define IDENTITY_BYTES 24U
#define BUILD_ID_OFFSET 4U
/* With the tables that other modules keep by thread. */
#define THREAD_BYTES 320U

struct _EmberPerfTasks {
  EmberReader *reader;
  const EmberPerfSetup *setup;
  EmberSymbolizer *symbolizer;
  GHashTable *threads; /* by key */
  GHashTable *spaces;  /* by pid */
  EmberPerfSpace kernel;
  guint32 last_version;
  EmberPerfThread *last_found;
};

/* An MMAP or MMAP2 record. */
typedef struct {
  guint32 pid;
  guint64 start;
  guint64 end;
  guint64 offset;
  EmberText build_id;
  EmberMappedFile file;
  const char *path;
} Mmap;

static void
space_free(gpointer data)
{
  ember_mappings_clear(&((EmberPerfSpace *) data)->maps);
  g_free(data);
}

/* GLib's own hash of 64 bits ignores the upper half, or joins the halves so that all main threads
 * collide. */
static guint
hash_key(gconstpointer key)
{
  return ember_hash_pair(*(const guint64 *) key, 0);
}

EmberPerfTasks *
ember_perf_tasks_new(EmberReader *reader, const EmberPerfSetup *setup, EmberSymbolizer *symbolizer)
{
  EmberPerfTasks *self = g_new(EmberPerfTasks, 1);

  *self = (EmberPerfTasks){
    .reader = reader,
    .setup = setup,
    .symbolizer = symbolizer,
    .threads = g_hash_table_new_full(hash_key, g_int64_equal, NULL, g_free),
    .spaces = g_hash_table_new_full(NULL, NULL, NULL, space_free),
    .kernel.version = 1,
    .last_version = 1,
  };
  return self;
}

void
ember_perf_tasks_free(EmberPerfTasks *self)
{
  g_hash_table_unref(self->threads);
  g_hash_table_unref(self->spaces);
  ember_mappings_clear(&self->kernel.maps);
  g_free(self);
}

static EmberPerfSpace *
get_space(EmberPerfTasks *self, guint32 pid)
{
  EmberPerfSpace *space = g_hash_table_lookup(self->spaces, GUINT_TO_POINTER(pid));

  if (space == NULL) {
    space = g_new0(EmberPerfSpace, 1);
    space->version = ++self->last_version;
    g_hash_table_insert(self->spaces, GUINT_TO_POINTER(pid), space);
    self->reader->held += 2 * sizeof *space;
  }
  return space;
}

const EmberPerfSpace *
ember_perf_tasks_get_kernel(const EmberPerfTasks *self)
{
  return &self->kernel;
}

EmberPerfThread *
ember_perf_tasks_get_thread(EmberPerfTasks *self, guint32 pid, guint32 tid)
{
  const guint64 key = (guint64) pid << 32 | tid;
  EmberPerfThread *thread = self->last_found;

  if (thread != NULL && thread->key == key)
    return thread;
  thread = g_hash_table_lookup(self->threads, &key);
  if (thread == NULL) {
    thread = g_new(EmberPerfThread, 1);
    *thread = (EmberPerfThread){ .index = g_hash_table_size(self->threads),
                                 .pid = pid,
                                 .tid = tid,
                                 .space = get_space(self, pid),
                                 .key = key,
                                 .command = tid == IDLE_THREAD ? "swapper" : NULL,
                                 .part = EMBER_NONE };
    g_hash_table_insert(self->threads, &thread->key, thread);
    self->reader->held += THREAD_BYTES;
  }
  return self->last_found = thread;
}

/* Keys and names are those that the text of perf script gives. */
static void
name_part(EmberPerfTasks *self, EmberPerfThread *thread)
{
  EmberBuilder *builder = self->reader->builder;
  const guint64 main_key = (guint64) thread->pid << 32 | thread->pid;
  const EmberPerfThread *main_thread = g_hash_table_lookup(self->threads, &main_key);
  const gint32 pid = (gint32) thread->pid;
  const gint32 tid = (gint32) thread->tid;
  g_autofree char *ids = g_strdup_printf("%d/%d", pid, tid);
  g_autofree char *name = thread->command != NULL ? g_strdup_printf("%s (%s)", thread->command, ids)
                                                  : g_strdup_printf(":%d (%s)", tid, ids);
  EmberPartInfo *part;

  thread->part = ember_builder_add_part(builder, ember_text(ids));
  thread->command_of_part = thread->command;
  part = ember_builder_get_part(builder, thread->part);
  part->pid = MAX(pid, 0);
  part->thread = MAX(tid, 0);
  part->name = ember_builder_intern(builder, ember_text(name));
  part->thread_name = ember_builder_intern(builder, ember_text(thread->command));
  if (main_thread != NULL)
    part->process_name = ember_builder_intern(builder, ember_text(main_thread->command));
}

guint32
ember_perf_tasks_get_part(EmberPerfTasks *self, EmberPerfThread *thread)
{
  if (G_UNLIKELY(thread->part == EMBER_NONE || thread->command_of_part != thread->command))
    name_part(self, thread);
  return thread->part;
}

static void
add_mapping(EmberPerfTasks *self, EmberPerfSpace *space, const EmberMapping *mapping)
{
  self->reader->held += ember_mappings_add(&space->maps, mapping);
  space->version = ++self->last_version;
}

static guint64
get_end(guint64 start, guint64 length)
{
  return start + MIN(length, G_MAXUINT64 - start);
}

/* perf reads the ids in its header as it ends, from whichever file has the path by then. */
static EmberText
get_build_id(const EmberPerfTasks *self, const Mmap *mmap, const char *name)
{
  const EmberText id = mmap->build_id.length > 0
                           ? mmap->build_id
                           : ember_perf_setup_find_build_id(self->setup, name);

  return id.length > 0 && mmap->file.inode != 0 &&
                 ember_symbolizer_was_replaced(self->symbolizer, name, &mmap->file)
             ? EMBER_TEXT("")
             : id;
}

/* The kernel's own record names a symbol, as in "[kernel.kallsyms]_text", and has that symbol's
 * address in place of an offset. */
static void
map_kernel_code(EmberPerfTasks *self, const Mmap *mmap)
{
  EmberMapping module = { .start = mmap->start, .end = mmap->end };

  if (g_str_has_prefix(mmap->path, KERNEL_NAME)) {
    self->kernel.otherwise = ember_symbolizer_add_kernel(
        self->symbolizer, get_build_id(self, mmap, KERNEL_NAME), self->setup->release,
        mmap->path + strlen(KERNEL_NAME), mmap->offset);
    self->kernel.version = ++self->last_version;
  } else if (self->kernel.otherwise != NULL && (mmap->path[0] == '/' || mmap->path[0] == '[')) {
    module.object =
        ember_symbolizer_add_module(self->symbolizer, self->kernel.otherwise, mmap->path,
                                    get_build_id(self, mmap, mmap->path), mmap->start);
    add_mapping(self, &self->kernel, &module);
  }
}

/* Code in such memory was generated by the process. */
static gboolean
is_anonymous(const char *path)
{
  static const char *const prefixes[] = { "//anon",  "/dev/zero", "/anon_hugepage", "/SYSV",
                                          "/memfd:", "[anon",     "[heap]",         "[stack" };

  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    if (g_str_has_prefix(path, prefixes[i]))
      return TRUE;
  }
  return path[0] == '\0';
}

/* A runtime maps its jitdump only so that the recording has the path. */
static gboolean
is_jitdump(const char *path)
{
  return g_str_has_prefix(ember_skip_folders(path), "jit-") && g_str_has_suffix(path, ".dump");
}

static void
map_user_code(EmberPerfTasks *self, const Mmap *mmap)
{
  EmberMapping mapping = { .start = mmap->start, .end = mmap->end };

  if (is_jitdump(mmap->path)) {
    mapping.object = ember_symbolizer_add_jit(self->symbolizer, mmap->pid, mmap->path);
  } else if (is_anonymous(mmap->path)) {
    mapping.object = ember_symbolizer_add_jit(self->symbolizer, mmap->pid, NULL);
  } else {
    const gboolean is_vdso = g_str_equal(mmap->path, "[vdso]");
    const EmberText build_id = get_build_id(self, mmap, mmap->path);

    /* The vDSO comes with the kernel, of which a recording of programs alone has only the release.
     */
    if (is_vdso && self->kernel.otherwise == NULL)
      ember_symbolizer_add_kernel(self->symbolizer, EMBER_TEXT(""), self->setup->release, NULL, 0);
    mapping.object =
        build_id.length > 0 || is_vdso
            ? ember_symbolizer_add_file(self->symbolizer, mmap->path, build_id)
            : ember_symbolizer_add_mapped_file(self->symbolizer, mmap->path, &mmap->file);
    /* Old kernels give the vDSO its address as its offset. */
    mapping.bias = mmap->start - (is_vdso ? 0 : mmap->offset);
  }
  add_mapping(self, get_space(self, mmap->pid), &mapping);
}

static void
take_inode(EmberPerfCursor *identity, EmberMappedFile *file)
{
  const guint32 major_number = ember_perf_take_u32(identity);

  file->device = makedev(major_number, ember_perf_take_u32(identity));
  file->inode = ember_perf_take_u64(identity);
  file->generation = (guint32) ember_perf_take_u64(identity);
}

static gboolean
apply_mmap(EmberPerfTasks *self, const EmberPerfRecord *record)
{
  const guint mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  EmberPerfCursor body = record->body;
  Mmap mmap = { .pid = ember_perf_take_u32(&body) };

  ember_perf_take_u32(&body); /* tid */
  mmap.start = ember_perf_take_u64(&body);
  mmap.end = get_end(mmap.start, ember_perf_take_u64(&body));
  mmap.offset = ember_perf_take_u64(&body);
  mmap.file = (EmberMappedFile){ .offset = mmap.offset, .length = mmap.end - mmap.start };
  if (record->type == PERF_RECORD_MMAP2) {
    EmberPerfCursor identity = ember_perf_take(&body, IDENTITY_BYTES, 1);

    if (!body.overran && (record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID))
      mmap.build_id = (EmberText){ (const char *) identity.at + BUILD_ID_OFFSET,
                                   MIN(identity.at[0], EMBER_PERF_MAX_BUILD_ID_BYTES) };
    else if (!self->setup->is_from_other_host)
      take_inode(&identity, &mmap.file);
    ember_perf_take(&body, 2, sizeof(guint32)); /* protection and flags */
  }

  const EmberText name = ember_perf_take_last_text(&body);
  g_autofree char *path = g_strndup(name.data, name.length);

  if (body.overran || (record->misc & PERF_RECORD_MISC_MMAP_DATA))
    return !body.overran;
  mmap.path = path;
  if (mode == PERF_RECORD_MISC_KERNEL)
    map_kernel_code(self, &mmap);
  else if (mode != PERF_RECORD_MISC_GUEST_KERNEL && mode != PERF_RECORD_MISC_GUEST_USER)
    map_user_code(self, &mmap);
  return TRUE;
}

static gboolean
apply_kernel_symbol(EmberPerfTasks *self, EmberPerfCursor body)
{
  EmberMapping mapping = { .start = ember_perf_take_u64(&body) };
  guint16 flags;

  mapping.end = get_end(mapping.start, ember_perf_take_u32(&body));
  ember_perf_take_u16(&body); /* kind */
  flags = ember_perf_take_u16(&body);
  if (!body.overran && (flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) == 0) {
    mapping.symbol = ember_builder_intern(self->reader->builder, ember_perf_take_last_text(&body));
    add_mapping(self, &self->kernel, &mapping);
  }
  return !body.overran;
}

static void
empty_space(EmberPerfTasks *self, EmberPerfSpace *space)
{
  ember_mappings_clear(&space->maps);
  space->version = ++self->last_version;
  space->is_seen_from_start = TRUE;
}

static gboolean
apply_command(EmberPerfTasks *self, const EmberPerfRecord *record)
{
  EmberPerfCursor body = record->body;
  const guint32 pid = ember_perf_take_u32(&body);
  const guint32 tid = ember_perf_take_u32(&body);
  EmberPerfThread *thread;

  if (body.overran)
    return FALSE;
  thread = ember_perf_tasks_get_thread(self, pid, tid);
  thread->command = ember_builder_intern(self->reader->builder, ember_perf_take_last_text(&body));
  if (record->misc & PERF_RECORD_MISC_COMM_EXEC)
    empty_space(self, thread->space);
  return TRUE;
}

static gboolean
apply_fork(EmberPerfTasks *self, const EmberPerfRecord *record)
{
  EmberPerfCursor body = record->body;
  const guint32 pid = ember_perf_take_u32(&body);
  const guint32 parent_pid = ember_perf_take_u32(&body);
  const guint32 tid = ember_perf_take_u32(&body);
  const guint32 parent_tid = ember_perf_take_u32(&body);

  if (body.overran)
    return FALSE;

  const EmberPerfThread *parent = ember_perf_tasks_get_thread(self, parent_pid, parent_tid);
  EmberPerfThread *child = ember_perf_tasks_get_thread(self, pid, tid);

  child->command = parent->command;
  /* With this flag perf describes a process that was running already, and lists its mappings. */
  if (pid != parent_pid && (record->misc & PERF_RECORD_MISC_FORK_EXEC) == 0) {
    ember_mappings_inherit(&child->space->maps, &parent->space->maps);
    child->space->version = parent->space->version;
  }
  return TRUE;
}

gboolean
ember_perf_changes_code(guint32 type)
{
  return type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2 || type == PERF_RECORD_KSYMBOL ||
         type == PERF_RECORD_COMM || type == PERF_RECORD_FORK;
}

gboolean
ember_perf_tasks_apply(EmberPerfTasks *self, const EmberPerfRecord *record)
{
  switch (record->type) {
  case PERF_RECORD_KSYMBOL:
    return apply_kernel_symbol(self, record->body);
  case PERF_RECORD_COMM:
    return apply_command(self, record);
  case PERF_RECORD_FORK:
    return apply_fork(self, record);
  default:
    return apply_mmap(self, record);
  }
}
