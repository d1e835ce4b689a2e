#include "ember-process-table.h"

static guint
hash_process(gconstpointer key)
{
  const EmberPartInfo *part = key;
  const guint64 id = part->pid != 0 ? (guint64) part->pid
                                    : g_str_hash(part->path) ^ g_str_hash(part->process_name);

  return ember_hash_pair(id, (guint64) part->run << 32 | g_str_hash(part->host));
}

static gboolean
is_same_process(gconstpointer left, gconstpointer right)
{
  const EmberPartInfo *a = left;
  const EmberPartInfo *b = right;

  return a->run == b->run && a->pid == b->pid && g_str_equal(a->host, b->host) &&
         (a->pid != 0 ||
          (g_str_equal(a->path, b->path) && g_str_equal(a->process_name, b->process_name)));
}

/* The main thread knows best, as a process changes its name when it runs another program. */
static void
learn_name(EmberProcessInfo *process, const EmberPartInfo *part)
{
  const char *name = part->process_name[0] != '\0' ? part->process_name : part->program;

  if (name[0] != '\0' &&
      (process->name[0] == '\0' || (part->pid != 0 && part->thread == part->pid)))
    process->name = name;
}

static char *
make_title(const EmberProcessInfo *process, const EmberPartInfo *first)
{
  if (process->pid != 0 && process->name[0] != '\0')
    return g_strdup_printf("%s (%" G_GINT64_FORMAT ")", process->name, process->pid);
  if (process->pid != 0)
    return g_strdup_printf("Process %" G_GINT64_FORMAT, process->pid);
  if (process->name[0] != '\0')
    return g_strdup(process->name);
  return g_strdup(first->path[0] != '\0' ? ember_skip_folders(first->path) : first->name);
}

static gpointer
build_table(const EmberProfile *profile)
{
  const EmberPartInfo *parts = profile->parts;
  const guint32 n_parts = profile->n_parts;
  EmberProcessTable *self = g_new0(EmberProcessTable, 1);
  g_autoptr(GHashTable) known = g_hash_table_new(hash_process, is_same_process);
  guint32 capacity = 0;

  self->process_of = g_new(guint32, n_parts + 1);
  self->titles = g_string_chunk_new(1024);
  for (guint32 index = 0; index < n_parts; index++) {
    const EmberPartInfo *part = &parts[index];
    guint32 after = GPOINTER_TO_UINT(g_hash_table_lookup(known, part));

    if (after == 0) {
      EMBER_RESERVE(self->processes, self->n_processes, capacity);
      self->processes[self->n_processes] = (EmberProcessInfo){
        .name = "", .host = part->host, .pid = part->pid, .first_part = index
      };
      after = ++self->n_processes;
      g_hash_table_insert(known, (gpointer) part, GUINT_TO_POINTER(after));
    }
    self->process_of[index] = after - 1;
    self->processes[after - 1].n_parts++;
    learn_name(&self->processes[after - 1], part);
    self->has_many_hosts |= !g_str_equal(part->host, parts[0].host);
  }
  for (guint32 id = 0; id < self->n_processes; id++) {
    EmberProcessInfo *process = &self->processes[id];
    g_autofree char *title = make_title(process, &parts[process->first_part]);

    process->title = g_string_chunk_insert(self->titles, title);
  }
  return self;
}

static void
free_table(gpointer data)
{
  EmberProcessTable *self = data;

  g_free(self->processes);
  g_free(self->process_of);
  g_string_chunk_free(self->titles);
  g_free(self);
}

const EmberProcessTable *
ember_profile_get_processes(const EmberProfile *self)
{
  return ember_profile_get_index(self, "processes", build_table, free_table);
}
