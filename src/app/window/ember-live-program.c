#include "ember-live-program.h"

#include "ember-callgrind-process.h"
#include "ember-document-edits.h"
#include "ember-document-runs.h"
#include "ember-job.h"

#define POLL_SECONDS 2

/* The files whose program is looked for. */
typedef struct {
  GStrv paths;           /* as they were opened */
  EmberProfile *profile; /* NULL if they could not be read */
} Files;

struct _EmberLiveProgram {
  GObject parent_instance;

  EmberDocument *document;
  gboolean is_running;
  guint timer;
  GCancellable *looking;
  GCancellable *dumping;
};

enum {
  CHANGED,
  FAILED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(EmberLiveProgram, ember_live_program, G_TYPE_OBJECT)

/* NULL if no dump could be of use to the document. */
static Files *
copy_files(EmberDocument *document)
{
  const EmberAnalysis *analysis = ember_document_get_analysis(document);
  const EmberProfile *profile = ember_document_get_profile(document);
  Files *files;

  if (analysis->runs->len != 1 ||
      (profile != NULL ? !g_str_equal(profile->format, "callgrind")
                       : ember_document_get_state(document) != EMBER_DOCUMENT_FAILED))
    return NULL;
  files = g_new(Files, 1);
  *files = (Files){ g_strdupv(ember_analysis_get_run(analysis, 0)->paths),
                    profile != NULL ? ember_profile_ref(profile) : NULL };
  return files;
}

static void
free_files(gpointer data)
{
  Files *files = data;

  g_strfreev(files->paths);
  g_clear_pointer(&files->profile, ember_profile_unref);
  g_free(files);
}

static gpointer
find_processes(gpointer input, GCancellable *cancellable, GError **error)
{
  const Files *files = input;

  return files->profile != NULL ? ember_callgrind_find_for_profile(files->profile)
                                : ember_callgrind_find_for_empty_file(files->paths[0]);
}

static void
set_running(EmberLiveProgram *self, gboolean is_running)
{
  if (self->is_running == is_running)
    return;
  self->is_running = is_running;
  g_signal_emit(self, signals[CHANGED], 0);
}

static void look(EmberLiveProgram *self);

static gboolean
look_again(gpointer self)
{
  look(self);
  return G_SOURCE_REMOVE;
}

static void
on_found(gpointer owner, gpointer result, const GError *error)
{
  EmberLiveProgram *self = owner;
  g_autoptr(GPtrArray) processes = result;

  if (processes->len > 0)
    self->timer = g_timeout_add_seconds(POLL_SECONDS, look_again, self);
  set_running(self, processes->len > 0);
}

static void
look(EmberLiveProgram *self)
{
  static const EmberJobType job = { find_processes, on_found, free_files,
                                    (GDestroyNotify) g_ptr_array_unref };
  Files *files = copy_files(self->document);

  g_clear_handle_id(&self->timer, g_source_remove);
  ember_job_cancel(&self->looking);
  if (files != NULL) {
    ember_job_start(&self->looking, &job, self, files);
  } else {
    /* Its result would be about files that are no longer open. */
    ember_job_cancel(&self->dumping);
    set_running(self, FALSE);
  }
}

static gboolean
is_open(const Files *files, const EmberCallgrindProcess *process)
{
  for (GStrv path = files->paths; *path != NULL; path++)
    if (ember_callgrind_process_is_brought_by(process, *path))
      return TRUE;
  return FALSE;
}

/* Returns the paths that must be opened too, because only single dumps of theirs are. The processes
 * are found afresh, so that no pid is used that was seen a while ago. */
static gpointer
request_dumps(gpointer files, GCancellable *cancellable, GError **error)
{
  g_autoptr(GPtrArray) processes = find_processes(files, NULL, NULL);
  g_autoptr(GStrvBuilder) missing = g_strv_builder_new();

  if (!ember_callgrind_dump(processes, error))
    return NULL;
  for (guint i = 0; i < processes->len; i++) {
    const EmberCallgrindProcess *process = processes->pdata[i];

    if (!is_open(files, process))
      g_strv_builder_add(missing, process->output);
  }
  return g_strv_builder_end(missing);
}

static void
on_dumped(gpointer owner, gpointer result, const GError *error)
{
  EmberLiveProgram *self = owner;
  g_auto(GStrv) missing = result;

  g_signal_emit(self, signals[CHANGED], 0);
  if (error != NULL)
    g_signal_emit(self, signals[FAILED], 0, error->message);
  else if (missing[0] != NULL)
    ember_document_add_files(self->document, (const char *const *) missing);
  else
    ember_document_reload(self->document);
}

void
ember_live_program_dump(EmberLiveProgram *self)
{
  g_return_if_fail(EMBER_IS_LIVE_PROGRAM(self));

  static const EmberJobType job = { request_dumps, on_dumped, free_files,
                                    (GDestroyNotify) g_strfreev };
  Files *files = self->dumping == NULL ? copy_files(self->document) : NULL;

  if (files == NULL)
    return;
  ember_job_start(&self->dumping, &job, self, files);
  g_signal_emit(self, signals[CHANGED], 0);
}

gboolean
ember_live_program_is_running(EmberLiveProgram *self)
{
  g_return_val_if_fail(EMBER_IS_LIVE_PROGRAM(self), FALSE);

  return self->is_running;
}

gboolean
ember_live_program_is_dumping(EmberLiveProgram *self)
{
  g_return_val_if_fail(EMBER_IS_LIVE_PROGRAM(self), FALSE);

  return self->dumping != NULL;
}

static void
on_document_changed(EmberLiveProgram *self, EmberChanges changes)
{
  if (changes & EMBER_CHANGED_PROFILE)
    look(self);
}

static void
ember_live_program_dispose(GObject *object)
{
  EmberLiveProgram *self = EMBER_LIVE_PROGRAM(object);

  g_clear_handle_id(&self->timer, g_source_remove);
  ember_job_cancel(&self->looking);
  ember_job_cancel(&self->dumping);
  G_OBJECT_CLASS(ember_live_program_parent_class)->dispose(object);
}

static void
ember_live_program_class_init(EmberLiveProgramClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_live_program_dispose;
  signals[CHANGED] = g_signal_new("changed", EMBER_TYPE_LIVE_PROGRAM, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
  signals[FAILED] = g_signal_new("failed", EMBER_TYPE_LIVE_PROGRAM, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ember_live_program_init(EmberLiveProgram *self)
{
}

EmberLiveProgram *
ember_live_program_new(EmberDocument *document)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(document), NULL);

  EmberLiveProgram *self = g_object_new(EMBER_TYPE_LIVE_PROGRAM, NULL);

  self->document = document;
  g_signal_connect_object(document, "changed", G_CALLBACK(on_document_changed), self,
                          G_CONNECT_SWAPPED);
  look(self);
  return self;
}
