#include "ember-objdump.h"

#include "ember-tool.h"

#include <glib/gstdio.h>
#include <stdint.h>

/* The cache is emptied when it grows past this size, which is enough for a large program's symbols,
 * or for hundreds of functions. */
#define MAX_REMEMBERED_BYTES (64U << 20)

struct _EmberObjdump {
  GMutex lock;
  GHashTable *answers; /* by question */
  gsize n_bytes;
};

static const EmberTool tool = { "objdump", "OBJDUMP", "binutils", .has_large_heap = TRUE };

EmberObjdump *
ember_objdump_new(void)
{
  EmberObjdump *self = g_atomic_rc_box_new0(EmberObjdump);

  g_mutex_init(&self->lock);
  self->answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

EmberObjdump *
ember_objdump_ref(EmberObjdump *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_objdump(gpointer data)
{
  EmberObjdump *self = data;

  g_hash_table_unref(self->answers);
  g_mutex_clear(&self->lock);
}

void
ember_objdump_unref(EmberObjdump *self)
{
  g_atomic_rc_box_release_full(self, clear_objdump);
}

static char *
describe_question(GStrv arguments, const char *path)
{
  g_autofree char *line = g_strjoinv(" ", arguments);
  GStatBuf status = { 0 };

  g_stat(path, &status);
  return g_strdup_printf("%ju %jd %jd.%ld %s", (uintmax_t) status.st_ino, (intmax_t) status.st_size,
                         (intmax_t) status.st_ctim.tv_sec, status.st_ctim.tv_nsec, line);
}

static char *
recall(EmberObjdump *self, const char *question)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  return g_strdup(g_hash_table_lookup(self->answers, question));
}

static void
remember(EmberObjdump *self, const char *question, const char *answer)
{
  const gsize length = strlen(answer);
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  if (length > MAX_REMEMBERED_BYTES)
    return;
  if (self->n_bytes + length > MAX_REMEMBERED_BYTES) {
    g_hash_table_remove_all(self->answers);
    self->n_bytes = 0;
  }
  g_hash_table_insert(self->answers, g_strdup(question), g_strdup(answer));
  self->n_bytes += length;
}

char *
ember_objdump_run(EmberObjdump *self, const char *const *options, const char *path,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) arguments = NULL;
  g_autofree char *question = NULL;
  char *answer;

  g_strv_builder_addv(builder, (const char **) options);
  g_strv_builder_add(builder, path);
  arguments = g_strv_builder_end(builder);
  question = describe_question(arguments, path);

  answer = recall(self, question);
  if (answer != NULL)
    return answer;
  answer = ember_tool_run(&tool, (const char *const *) arguments, NULL, cancellable, error);
  if (answer != NULL)
    remember(self, question, answer);
  return answer;
}

void
ember_objdump_reject_output(GError **error)
{
  ember_tool_reject_output(&tool, error);
}
