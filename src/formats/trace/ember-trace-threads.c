#include "ember-trace-threads.h"

#include "ember-decimal.h"

/* The strings are interned. Ids are text, as some producers put names there. */
typedef struct {
  guint32 part;
  const char *host;
  const char *pid;
  const char *tid;
  const char *kind; /* or NULL */
} Thread;

struct _EmberTraceThreads {
  EmberBuilder *builder;
  GArray *threads;   /* Thread, by part */
  GHashTable *names; /* by pid, and by "pid\ntid" */
  GString *key;
  guint32 last_part; /* events of one thread tend to come in runs */
};

EmberTraceThreads *
ember_trace_threads_new(EmberBuilder *builder)
{
  EmberTraceThreads *self = g_new0(EmberTraceThreads, 1);

  self->builder = builder;
  self->threads = g_array_new(FALSE, FALSE, sizeof(Thread));
  self->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  self->key = g_string_new(NULL);
  self->last_part = EMBER_NONE;
  return self;
}

void
ember_trace_threads_free(EmberTraceThreads *self)
{
  g_array_unref(self->threads);
  g_hash_table_unref(self->names);
  g_string_free(self->key, TRUE);
  g_free(self);
}

static void
describe_new_part(EmberTraceThreads *self, guint32 part, EmberText host, EmberText pid,
                  EmberText tid, const char *kind)
{
  EmberBuilder *builder = self->builder;

  if (part < self->threads->len)
    return;

  const Thread thread = {
    .part = part,
    .host = ember_builder_intern(builder, host),
    .pid = ember_builder_intern(builder, pid),
    .tid = ember_builder_intern(builder, tid),
    .kind = kind,
  };
  EmberPartInfo *info = ember_builder_get_part(builder, part);

  if (!ember_decimal_parse(pid, 0, &info->pid))
    info->pid = 0;
  if (!ember_decimal_parse(tid, 0, &info->thread))
    info->thread = 0;
  g_array_append_val(self->threads, thread);
}

static guint32
find_part(EmberTraceThreads *self, EmberText host, const EmberTraceEvent *event, const char *kind)
{
  const EmberText fields[] = { host, event->pid, event->tid, ember_text(kind) };

  g_string_truncate(self->key, 0);
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
    g_string_append_len(self->key, fields[i].data, (gssize) fields[i].length);
    g_string_append_c(self->key, '\n');
  }

  const guint32 part =
      ember_builder_add_part(self->builder, (EmberText){ self->key->str, self->key->len });

  describe_new_part(self, part, host, event->pid, event->tid, kind);
  return part;
}

guint32
ember_trace_threads_get_part(EmberTraceThreads *self, EmberText host, const EmberTraceEvent *event)
{
  if (self->last_part < self->threads->len) {
    const Thread *last = &g_array_index(self->threads, Thread, self->last_part);

    if (ember_text_is(event->tid, last->tid) && ember_text_is(event->pid, last->pid) &&
        ember_text_is(host, last->host))
      return self->last_part;
  }

  self->last_part = find_part(self, host, event, NULL);
  return self->last_part;
}

guint32
ember_trace_threads_get_side_part(EmberTraceThreads *self, const EmberTraceEvent *event,
                                  const char *kind)
{
  return find_part(self, (EmberText){ 0 }, event, kind);
}

guint32
ember_trace_threads_add_part(EmberTraceThreads *self, EmberText pid, EmberText tid,
                             const char *kind)
{
  const guint32 part = ember_builder_add_part(self->builder, (EmberText){ 0 });

  describe_new_part(self, part, (EmberText){ 0 }, pid, tid, kind);
  return part;
}

static void
set_name(EmberTraceThreads *self, char *key, EmberText name)
{
  const char *text = ember_builder_intern(self->builder, name);

  g_hash_table_insert(self->names, key, *text != '\0' ? (gpointer) text : NULL);
}

void
ember_trace_threads_name_process(EmberTraceThreads *self, EmberText pid, EmberText name)
{
  set_name(self, g_strdup(ember_builder_intern(self->builder, pid)), name);
}

void
ember_trace_threads_name_thread(EmberTraceThreads *self, const EmberTraceEvent *event,
                                EmberText name)
{
  set_name(self,
           g_strjoin("\n", ember_builder_intern(self->builder, event->pid),
                     ember_builder_intern(self->builder, event->tid), NULL),
           name);
}

void
ember_trace_threads_read_name(EmberTraceThreads *self, const EmberTraceEvent *event)
{
  const EmberText name = ember_json_text(ember_json_get(event->arguments, "name"));

  if (ember_text_is(event->name, "process_name"))
    ember_trace_threads_name_process(self, event->pid, name);
  else if (ember_text_is(event->name, "thread_name"))
    ember_trace_threads_name_thread(self, event, name);
}

static gboolean
is_number(const char *id)
{
  gint64 number;

  return ember_decimal_parse(ember_text(id), 0, &number);
}

/* A name alone may be that of many processes or threads, so each keeps its id. */
static char *
make_label(const char *name, const char *id, const char *format)
{
  if (name == NULL || strcmp(name, id) == 0)
    return is_number(id) ? g_strdup_printf(format, id) : g_strdup(id);
  if (!is_number(id))
    return g_strdup(name);
  if (!g_ascii_isdigit(name[strlen(name) - 1]))
    return g_strdup_printf("%s %s", name, id);

  /* Two numbers in a row, as in "Rank 3 4242", would be hard to read. */
  g_autofree char *plain = g_strdup_printf(format, id);

  return g_strdup_printf("%s · %s", name, plain);
}

/* Not translated, as --parts matches it. */
static char *
make_name(const EmberTraceThreads *self, const Thread *thread, gboolean has_many_processes)
{
  g_autofree char *key = g_strjoin("\n", thread->pid, thread->tid, NULL);
  const char *process_name = g_hash_table_lookup(self->names, thread->pid);
  const char *thread_name = g_hash_table_lookup(self->names, key);
  g_autofree char *process = make_label(process_name, thread->pid, "Process %s");
  g_autofree char *own = make_label(thread_name, thread->tid, "Thread %s");
  const gboolean is_plain_main_thread =
      thread->tid == thread->pid && (thread_name == NULL || thread_name == thread->tid);
  const char *labels[] = {
    has_many_processes || is_plain_main_thread || *thread->host != '\0' ? process : "",
    is_plain_main_thread ? "" : own,
    thread->host,
  };
  GString *name = g_string_new(NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
    if (*labels[i] != '\0')
      g_string_append_printf(name, "%s%s", name->len > 0 ? " · " : "", labels[i]);
  }
  if (thread->kind != NULL)
    g_string_append_printf(name, name->len > 0 ? " (%s)" : "%s", thread->kind);
  return g_string_free(name, FALSE);
}

/* Some producers put a name where the id belongs. */
static const char *
find_name(const EmberTraceThreads *self, const char *key, const char *id)
{
  const char *name = g_hash_table_lookup(self->names, key);

  if (!is_number(id) && name == NULL)
    return id;
  return name != NULL && (name != id || !is_number(id))
             ? name
             : ember_builder_intern(self->builder, EMBER_TEXT(""));
}

static void
name_process_and_thread(const EmberTraceThreads *self, const Thread *thread, EmberPartInfo *part)
{
  g_autofree char *key = g_strjoin("\n", thread->pid, thread->tid, NULL);

  part->host = thread->host;
  part->process_name = find_name(self, thread->pid, thread->pid);
  /* A part with a name or a kind of its own is not the thread as such. */
  if (*part->name == '\0' && thread->kind == NULL)
    part->thread_name = find_name(self, key, thread->tid);
}

/* So far the owner of a series is its pid. Where there is but one process, it goes without saying.
 */
static void
name_owners(EmberTraceThreads *self, gboolean has_many_processes)
{
  EmberProfile *profile = ember_builder_get_profile(self->builder);
  const char *only = self->threads->len > 0 && !has_many_processes
                         ? g_array_index(self->threads, Thread, 0).pid
                         : NULL;

  for (guint32 i = 0; i < profile->n_series; i++) {
    const char *pid = profile->series[i].owner;
    g_autofree char *label =
        pid != only ? make_label(g_hash_table_lookup(self->names, pid), pid, "Process %s") : NULL;

    profile->series[i].owner = ember_builder_intern(self->builder, ember_text(label));
  }
}

void
ember_trace_threads_finish(EmberTraceThreads *self)
{
  const Thread *threads = (const Thread *) (gpointer) self->threads->data;
  gboolean has_many_processes = FALSE;

  for (guint i = 1; i < self->threads->len; i++)
    has_many_processes |= threads[i].pid != threads[0].pid;
  for (guint i = 0; i < self->threads->len; i++) {
    EmberPartInfo *part = ember_builder_get_part(self->builder, threads[i].part);
    g_autofree char *name = make_name(self, &threads[i], has_many_processes);

    name_process_and_thread(self, &threads[i], part);
    if (*part->name == '\0')
      part->name = ember_builder_intern(self->builder, ember_text(name));
  }
  name_owners(self, has_many_processes);
  ember_builder_sort_parts(self->builder);
}
