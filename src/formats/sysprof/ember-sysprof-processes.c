#include "ember-sysprof-processes.h"

#include "ember-words.h"

/* How many forks back a child's code is looked up among the symbols of its ancestors. */
#define MAX_GENERATIONS 8U

/* A process, or a thread: a fork frame does not say which it made. */
typedef struct _Task Task;

struct _Task {
  guint32 id;
  guint32 part;        /* EMBER_NONE until it has a sample */
  Task *process;       /* that of a thread that has had a sample; else the task itself */
  const Task *parent;  /* or NULL */
  const char *program; /* or NULL */
  gint64 program_time;
  EmberMappings mappings;
};

/* A new mapping of a task, or its fork. */
typedef struct {
  gint64 time;
  Task *task;
  Task *child; /* NULL for a mapping */
  EmberMapping mapping;
} Change;

struct _EmberSysprofProcesses {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberSymbolizer *symbolizer;
  GHashTable *tasks; /* by id */
  GArray *changes;
};

static void
task_free(gpointer data)
{
  ember_mappings_clear(&((Task *) data)->mappings);
  g_free(data);
}

EmberSysprofProcesses *
ember_sysprof_processes_new(EmberReader *reader)
{
  EmberSysprofProcesses *self = g_new(EmberSysprofProcesses, 1);

  *self = (EmberSysprofProcesses){
    .reader = reader,
    .builder = reader->builder,
    .symbolizer = ember_symbolizer_new(reader->builder, &reader->options->symbols, reader->path,
                                       reader->cancellable),
    .tasks = g_hash_table_new_full(NULL, NULL, NULL, task_free),
    .changes = g_array_new(FALSE, FALSE, sizeof(Change)),
  };
  return self;
}

void
ember_sysprof_processes_free(EmberSysprofProcesses *self)
{
  g_hash_table_unref(self->tasks);
  g_array_unref(self->changes);
  ember_symbolizer_free(self->symbolizer);
  g_free(self);
}

static Task *
get_task(const EmberSysprofProcesses *self, guint32 id)
{
  Task *task = g_hash_table_lookup(self->tasks, GUINT_TO_POINTER(id));

  if (task == NULL) {
    task = g_new(Task, 1);
    *task = (Task){ id, EMBER_NONE, task, .program_time = G_MININT64 };
    g_hash_table_insert(self->tasks, GUINT_TO_POINTER(id), task);
    self->reader->held += sizeof *task + 4 * sizeof(gpointer);
  }
  return task;
}

/* A capture has the command lines of all the machine's processes. Only the program is kept. */
void
ember_sysprof_processes_add_name(EmberSysprofProcesses *self, EmberSysprofFrame *frame)
{
  EmberText command = ember_sysprof_take_string(frame);
  EmberText program = ember_text_take_word(&command);
  Task *task = get_task(self, frame->pid);

  if (program.length == 0 || frame->time < task->program_time)
    return;
  /* The kernel's threads have names such as "kworker/0:1". */
  while (program.data[0] != '[' && ember_text_contains(program, "/") &&
         !ember_text_has_suffix(program, "/") &&
         !g_ascii_isdigit(((const char *) memrchr(program.data, '/', program.length))[1]))
    ember_text_take_until(&program, '/');
  task->program = ember_builder_intern(self->builder, program);
  task->program_time = frame->time;
}

static void
add_change(EmberSysprofProcesses *self, const Change *change)
{
  g_array_append_vals(self->changes, change, 1);
  self->reader->held += sizeof *change;
}

/* Newer versions put "@" and the build id after the path. */
void
ember_sysprof_processes_add_mapping(EmberSysprofProcesses *self, EmberSysprofFrame *frame)
{
  Change change = { frame->time, get_task(self, frame->pid) };
  EmberMapping *mapping = &change.mapping;

  mapping->start = ember_sysprof_take_number(frame, 8);
  mapping->end = ember_sysprof_take_number(frame, 8);

  const guint64 offset = ember_sysprof_take_number(frame, 8);

  ember_sysprof_take(frame, 8); /* the inode, which is of no use without its device */

  const EmberText path = ember_sysprof_take_string(frame);
  const EmberText build_id = ember_sysprof_take_string(frame);
  g_autofree char *name = g_strndup(path.data, path.length);

  if (frame->overran)
    return;
  if (path.length == 0 || ember_text_is(path, "//anon")) {
    mapping->object = ember_symbolizer_add_jit(self->symbolizer, frame->pid, NULL);
  } else {
    mapping->bias = mapping->start - offset;
    if (ember_text_has_prefix(build_id, "@"))
      mapping->object =
          ember_symbolizer_add_build(self->symbolizer, path, ember_text_drop(build_id, 1));
    if (mapping->object == NULL)
      mapping->object = ember_symbolizer_add_file(self->symbolizer, name, EMBER_TEXT(""));
  }
  self->reader->held += EMBER_OBJECT_BYTES;
  add_change(self, &change);
}

void
ember_sysprof_processes_add_fork(EmberSysprofProcesses *self, EmberSysprofFrame *frame)
{
  const guint32 child = ember_sysprof_take_number(frame, 4);

  if (!frame->overran)
    add_change(self, &(Change){ frame->time, get_task(self, frame->pid), get_task(self, child) });
}

guint32
ember_sysprof_processes_add_thread(EmberSysprofProcesses *self, guint32 pid, guint32 tid)
{
  /* Runtimes that write their own samples may give no thread. */
  Task *task = get_task(self, (gint32) tid > 0 ? tid : pid);

  if (G_UNLIKELY(task->part == EMBER_NONE || task->process->id != pid)) {
    g_autofree char *key = g_strdup_printf("%u %u", pid, task->id);
    EmberPartInfo *part;

    task->process = get_task(self, pid);
    task->part = ember_builder_add_part(self->builder, ember_text(key));
    part = ember_builder_get_part(self->builder, task->part);
    part->pid = MAX((gint32) pid, 0);
    part->thread = MAX((gint32) task->id, 0);
  }
  return task->part;
}

static void
apply(EmberSysprofProcesses *self, const Change *change)
{
  if (change->child == NULL) {
    self->reader->held += ember_mappings_add(&change->task->mappings, &change->mapping);
    return;
  }

  const Task *parent = change->task->process;

  ember_mappings_inherit(&change->child->mappings, &parent->mappings);
  change->child->parent = parent;
  if (change->child->program == NULL)
    change->child->program = parent->program;
}

/* Sysprof follows no forks, so it may have bundled a child's code only under its parent's pid. */
static const char *
find_bundled(const EmberSysprofSymbols *symbols, const Task *task, guint64 address,
             const EmberMapping *mapping)
{
  const char *name = ember_sysprof_symbols_find_bundled(symbols, task->id, address);

  for (guint i = 0; name == NULL && mapping != NULL && i < MAX_GENERATIONS; i++) {
    const EmberMapping *theirs =
        (task = task->parent) != NULL ? ember_mappings_find(&task->mappings, address) : NULL;

    if (theirs == NULL || theirs->object != mapping->object || theirs->bias != mapping->bias)
      break;
    name = ember_sysprof_symbols_find_bundled(symbols, task->id, address);
  }
  return name;
}

static void
name_in_kernel(EmberAddressStacks *stacks, guint32 index, EmberSysprofSymbols *symbols)
{
  const EmberAddress *address = &stacks->addresses[index];
  const char *name =
      ember_sysprof_symbols_find_in_kernel(symbols, address->address - address->is_return)
          ?: ember_sysprof_symbols_find_bundled(symbols, address->process, address->address);
  g_autofree char *number =
      name == NULL ? g_strdup_printf("0x%" G_GINT64_MODIFIER "x", address->address) : NULL;

  ember_address_stacks_name(
      stacks, index,
      &(EmberFunctionText){ .name = ember_text(name != NULL ? name : number),
                            .object = EMBER_TEXT("[kernel.kallsyms]"),
                            .flags = EMBER_FUNCTION_KERNEL |
                                     (name == NULL ? EMBER_FUNCTION_UNNAMED : 0) });
}

/* Returns FALSE, and does nothing, for an address that is in no mapping while more may come. */
static gboolean
name_address(EmberSysprofProcesses *self, EmberAddressStacks *stacks, guint32 index,
             EmberSysprofSymbols *symbols, gboolean can_wait)
{
  const EmberAddress *address = &stacks->addresses[index];
  const Task *task = get_task(self, address->process);
  const EmberMapping *mapping = ember_mappings_find(&task->mappings, address->address);
  const char *name = ember_sysprof_symbols_find_jit(symbols, address->address);

  if (address->context == EMBER_SYSPROF_IN_KERNEL) {
    name_in_kernel(stacks, index, symbols);
  } else if (address->context == EMBER_SYSPROF_IN_GUEST) {
    ember_address_stacks_symbolize(stacks, index, self->symbolizer, NULL);
  } else if (name != NULL) {
    ember_address_stacks_name(
        stacks, index, &(EmberFunctionText){ ember_text(name), .flags = EMBER_FUNCTION_JIT });
  } else if (mapping == NULL && can_wait) {
    return FALSE;
  } else if ((name = find_bundled(symbols, task, address->address, mapping)) != NULL) {
    const char *object = mapping != NULL ? ember_object_get_path(mapping->object) : NULL;

    ember_address_stacks_name(
        stacks, index, &(EmberFunctionText){ ember_text(name), .object = ember_text(object) });
  } else {
    ember_address_stacks_symbolize(stacks, index, self->symbolizer, mapping);
  }
  return TRUE;
}

static int
compare_changes(gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE(((const Change *) a)->time, ((const Change *) b)->time);
}

static int
compare_addresses(gconstpointer a, gconstpointer b, gpointer addresses)
{
  return EMBER_COMPARE(((const EmberAddress *) addresses)[*(const guint32 *) a].time,
                       ((const EmberAddress *) addresses)[*(const guint32 *) b].time);
}

/* Applies the changes from the one at @next up to @time, and returns the one after those. */
static guint
replay(EmberSysprofProcesses *self, guint next, gint64 time)
{
  const Change *changes = (const Change *) self->changes->data;

  while (next < self->changes->len && changes[next].time <= time &&
         ember_stream_check(self->reader->stream))
    apply(self, &changes[next++]);
  return next;
}

void
ember_sysprof_processes_name_addresses(EmberSysprofProcesses *self, EmberAddressStacks *stacks,
                                       EmberSysprofSymbols *symbols)
{
  g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(guint32));
  guint next = 0;

  for (guint32 index = 0; index < stacks->n_addresses; index++)
    g_array_append_val(order, index);
  g_array_sort_with_data(order, compare_addresses, stacks->addresses);
  g_array_sort(self->changes, compare_changes);
  for (guint i = 0; i < order->len && ember_stream_check(self->reader->stream); i++) {
    const guint32 index = g_array_index(order, guint32, i);

    next = replay(self, next, stacks->addresses[index].time);
    if (!name_address(self, stacks, index, symbols, TRUE))
      g_array_append_val(waiting, index);
  }
  /* The mappings of a process that was already running bear the time at which they were read. */
  replay(self, next, G_MAXINT64);
  for (guint i = 0; i < waiting->len && ember_stream_check(self->reader->stream); i++)
    name_address(self, stacks, g_array_index(waiting, guint32, i), symbols, FALSE);
}

void
ember_sysprof_processes_finish(EmberSysprofProcesses *self)
{
  const EmberProfile *profile = ember_builder_get_profile(self->builder);

  for (guint32 i = 0; i < profile->n_parts; i++) {
    EmberPartInfo *part = &profile->parts[i];
    const char *program = get_task(self, (guint32) part->pid)->program;

    if (program != NULL)
      part->program = program;
  }
  for (guint32 i = 0; i < profile->n_series; i++) {
    EmberTimeSeries *series = &profile->series[i];
    const char *program = get_task(self, (guint32) series->pid)->program;

    if (program != NULL && series->pid != 0)
      series->owner = program;
  }
  ember_symbolizer_finish(self->symbolizer);
}
