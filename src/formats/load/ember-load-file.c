#include "ember-load-file.h"

#include "ember-accuracy.h"
#include "ember-core-types.h"
#include "ember-formats.h"
#include "ember-json.h"
#include "ember-merge.h"
#include "ember-saved-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Below this, joining the pieces costs more than reading them together saves. */
#define MIN_PIECE_BYTES (4U << 20)
#define MAX_PIECES 8U
/* A reader that rejects at least this many lines, and over a third of all, has the wrong file. */
#define MIN_REJECTED_LINES 5U
/* Below this, leaving the positions for a second reading saves less than a frame. */
#define MIN_DEFERRING_BYTES (8U << 20)
#define SPLIT_WINDOW_BYTES (256U << 10)

/* A file, or a stretch of one, on its way through a reader. */
typedef struct {
  EmberLoading *loading;
  const EmberFormat *format;
  EmberReader reader;
  EmberStream *own_stream;
  GThread *thread;
  guint64 n_taken; /* bytes of the file as it is stored */
  guint64 n_lines;
  GError *error;
} Piece;

void
ember_loading_report_progress(EmberLoading *loading, gsize n_bytes)
{
  if (loading->options->progress == NULL || n_bytes == 0)
    return;

  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&loading->progress_lock);

  loading->done += n_bytes;
  /* A file may grow while it is read, or be read a second time. */
  loading->options->progress(loading->done, loading->done <= loading->total ? loading->total : 0,
                             loading->options->progress_data);
}

gboolean
ember_loading_can_go_on(EmberLoading *loading, guint64 memory, guint64 n_stored, GError **error)
{
  if (g_atomic_int_get(&loading->abandoned))
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("another file failed"));
  else if (memory > EMBER_BASE_MEMORY + EMBER_MEMORY_PER_BYTE * n_stored)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                _("it expands beyond the limit on memory, which is %u MiB plus %u times its size. "
                  "If it is compressed and you trust it, unpack it first."),
                EMBER_BASE_MEMORY >> 20, EMBER_MEMORY_PER_BYTE);
  else
    return !g_cancellable_set_error_if_cancelled(loading->cancellable, error);
  return FALSE;
}

static gboolean
watch_piece(gsize n_taken, gpointer user_data, GError **error)
{
  Piece *self = user_data;
  const EmberReader *reader = &self->reader;
  const GError *failure = ember_builder_get_error(reader->builder);

  self->n_taken += n_taken;
  /* An archive reports its own progress. */
  if (!ember_stream_is_member(reader->stream))
    ember_loading_report_progress(self->loading, n_taken);
  if (failure != NULL) {
    g_propagate_error(error, g_error_copy(failure));
    return FALSE;
  }
  return ember_loading_can_go_on(self->loading,
                                 ember_builder_get_size(reader->builder) + reader->held +
                                     ember_stream_get_size(reader->stream),
                                 self->n_taken, error);
}

static void
piece_init(Piece *self, EmberLoading *loading, const char *path, EmberStream *stream)
{
  *self = (Piece){
    .loading = loading,
    .reader = { .path = path,
                .stream = stream,
                .builder = ember_builder_new(loading->options->keep),
                .options = loading->options,
                .cancellable = loading->cancellable },
  };
}

static void
piece_clear(Piece *self)
{
  ember_reader_clear(&self->reader);
  g_clear_pointer(&self->reader.builder, ember_builder_free);
  g_clear_pointer(&self->own_stream, ember_stream_free);
  g_clear_error(&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Piece, piece_clear)

void
ember_name_file_in_error(GError **error, const char *path)
{
  g_autofree char *name = ember_describe_path(path);

  g_prefix_error(error, "%s: ", name);
}

/* A failure of the stream or the builder outranks whatever the reader made of it. */
static void
piece_settle_error(Piece *self)
{
  const GError *cause = ember_stream_get_error(self->reader.stream);
  const char *damage = ember_stream_get_damage(self->reader.stream);

  if (cause == NULL)
    cause = ember_builder_get_error(self->reader.builder);
  if (cause != NULL) {
    g_clear_error(&self->error);
    self->error = g_error_copy(cause);
    ember_name_file_in_error(&self->error, self->reader.path);
  } else if (self->error != NULL && damage != NULL) {
    g_clear_error(&self->error);
    self->error = g_error_new_literal(EMBER_ERROR, EMBER_ERROR_MALFORMED, damage);
    ember_name_file_in_error(&self->error, self->reader.path);
  }
}

/* Broken JSON is a warning after a reader that got something out of it. Else, past a limit and
 * before a second profile, it is the cause of the failure. */
static void
piece_finish_json(Piece *self)
{
  EmberReader *reader = &self->reader;
  g_autofree char *damage = NULL;
  gboolean passed_limit;

  if (self->error != NULL && !ember_json_is_broken(reader->json))
    return;
  damage = ember_json_finish(reader->json);
  if (damage == NULL)
    return;
  passed_limit = ember_json_passed_limit(reader->json);
  if (self->error == NULL && !passed_limit && !ember_json_has_several(reader->json)) {
    ember_reader_warn(reader, "%s", damage);
    return;
  }
  g_clear_error(&self->error);
  ember_reader_fail(reader, &self->error, passed_limit ? EMBER_ERROR_LIMIT : EMBER_ERROR_MALFORMED,
                    "%s", damage);
}

static void
piece_hand_over(Piece *self)
{
  EmberReader *reader = &self->reader;

  ember_builder_free(reader->builder);
  reader->builder = ember_builder_new(reader->options->keep);
  reader->held = 0;
  g_clear_pointer(&reader->damage, g_array_unref);
  self->format = reader->successor;
  self->format->read(reader, &self->error);
}

static gpointer
piece_read(gpointer data)
{
  Piece *self = data;
  EmberReader *reader = &self->reader;

  ember_stream_set_watch(reader->stream, watch_piece, self);
  if (self->format->sniff == NULL) {
    reader->json = ember_json_new(reader->stream);
    ember_reader_watch_json(reader, reader->json);
  }
  self->format->read(reader, &self->error);
  if (reader->successor != NULL)
    piece_hand_over(self);
  if (reader->json != NULL)
    piece_finish_json(self);
  if (self->error == NULL && !reader->is_plain_file)
    ember_stream_drain(reader->stream);
  ember_stream_set_watch(reader->stream, NULL, NULL);
  self->n_lines = MAX(reader->line, ember_stream_get_line_number(reader->stream));
  piece_settle_error(self);
  return NULL;
}

/* Fills @bounds with the start of each piece and the end of the last, and counts the pieces. */
static guint
plan_pieces(const Piece *whole, goffset size, guint64 bounds[MAX_PIECES + 1])
{
  const guint n_wanted = MIN(MIN(whole->loading->n_threads, MAX_PIECES), size / MIN_PIECE_BYTES);
  guint n_pieces = 1;

  if (whole->format->find_split == NULL || !whole->reader.is_plain_file)
    return 1;
  bounds[0] = 0;
  for (guint i = 1; i < n_wanted; i++) {
    const guint64 near = size / n_wanted * i;
    g_autoptr(EmberStream) window =
        ember_stream_open_range(whole->reader.path, near, near + SPLIT_WINDOW_BYTES, NULL, NULL);
    const gssize split =
        window != NULL ? whole->format->find_split(ember_stream_peek(window, SPLIT_WINDOW_BYTES))
                       : -1;

    if (split >= 0)
      bounds[n_pieces++] = near + split;
  }
  bounds[n_pieces] = EMBER_STREAM_END;
  return n_pieces;
}

static void
piece_start(Piece *self, const Piece *whole, guint64 start, guint64 end)
{
  const char *path = whole->reader.path;

  piece_init(self, whole->loading, path, NULL);
  self->format = whole->format;
  self->own_stream =
      ember_stream_open_range(path, start, end, whole->loading->cancellable, &self->error);
  self->reader.stream = self->own_stream;
  self->reader.in_pieces = TRUE;
  if (self->own_stream != NULL && start > 0)
    self->thread = g_thread_try_new("piece", piece_read, self, NULL);
}

static void
join_pieces(Piece *whole, Piece *pieces, guint n_pieces)
{
  for (guint i = 0; i < n_pieces; i++) {
    ember_builder_absorb(whole->reader.builder, g_steal_pointer(&pieces[i].reader.builder),
                         EMBER_PARTS_BY_KEY);
    ember_reader_take_damage(&whole->reader, &pieces[i].reader, whole->n_lines);
    whole->n_lines += pieces[i].n_lines;
    whole->reader.n_rejected_lines += pieces[i].reader.n_rejected_lines;
  }
  piece_settle_error(whole);
}

/* Reads the pieces side by side into @whole. If one fails it returns FALSE and leaves @whole as it
 * was, as only reading from the start can tell the line of the error. */
static gboolean
read_in_pieces(Piece *whole, const guint64 *bounds, guint n_pieces)
{
  Piece pieces[MAX_PIECES];
  gboolean sound = TRUE;

  for (guint i = 0; i < n_pieces; i++)
    piece_start(&pieces[i], whole, bounds[i], bounds[i + 1]);
  for (guint i = 0; i < n_pieces; i++) {
    if (pieces[i].thread != NULL)
      g_thread_join(pieces[i].thread);
    else if (pieces[i].error == NULL)
      piece_read(&pieces[i]);
    sound &= pieces[i].error == NULL;
  }
  if (sound)
    join_pieces(whole, pieces, n_pieces);
  for (guint i = 0; i < n_pieces; i++)
    piece_clear(&pieces[i]);
  return sound;
}

static void
check_rejected_lines(Piece *self)
{
  const guint64 n_rejected = self->reader.n_rejected_lines;

  if (self->error != NULL || n_rejected < MIN_REJECTED_LINES || 3 * n_rejected <= self->n_lines)
    return;
  /* Translators: the name of a format, such as "Callgrind". */
  g_set_error(&self->error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
              _("it begins like a profile (%s), but %u%% of its lines are not in that format."),
              _(self->format->title), (guint) (100 * n_rejected / MAX(self->n_lines, n_rejected)));
  ember_name_file_in_error(&self->error, self->reader.path);
}

/* A file that notes the name of a machine was recorded there as a whole. */
static void
spread_host(EmberProfile *profile)
{
  for (guint i = 0; i < profile->notes->len; i++) {
    const EmberNote *note = &g_array_index(profile->notes, EmberNote, i);

    if (!g_str_equal(note->name, "hostname"))
      continue;
    for (guint32 part = 0; part < profile->n_parts; part++) {
      if (profile->parts[part].host[0] == '\0')
        profile->parts[part].host = note->value;
    }
  }
}

static void
label_builder(const Piece *self)
{
  EmberBuilder *builder = self->reader.builder;
  EmberProfile *profile = ember_builder_get_profile(builder);
  const char *path = ember_builder_intern(builder, ember_text(self->reader.path));

  if (profile->format == NULL || profile->format[0] == '\0')
    profile->format = ember_builder_intern(builder, ember_text(self->format->id));
  profile->reader = self->format->id;
  g_ptr_array_add(profile->paths, g_strdup(self->reader.path));
  /* A saved profile has been through all this once. */
  if (g_str_equal(self->format->id, EMBER_SAVED_FORMAT_ID))
    return;
  for (guint32 part = 0; part < profile->n_parts; part++)
    profile->parts[part].path = path;
  spread_host(profile);
  ember_reader_report_warnings(&self->reader);
  ember_builder_settle_accuracy(builder);
  if (g_str_has_prefix(profile->format, "perf"))
    ember_builder_sum_core_types(builder);
  ember_builder_sort_parts(builder);
}

static gboolean
is_same_version(const GStatBuf *a, const GStatBuf *b)
{
  return a->st_ino == b->st_ino && a->st_size == b->st_size &&
         a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* A profiler that starts again rewrites its file, so what was read may be a mix of two runs. A file
 * that was only deleted has been read whole. */
static void
warn_if_changed(EmberBuilder *builder, const char *path, const GStatBuf *before)
{
  GStatBuf now;

  if (g_stat(path, &now) == 0 && !is_same_version(before, &now)) {
    g_autofree char *name = ember_describe_path(path);
    g_autofree char *warning =
        g_strdup_printf(_("%s: it changed while it was read; open it again."), name);

    ember_builder_add_damage(builder, warning);
  }
}

/* @size is that of the regular file behind @stream, or -1. */
static EmberBuilder *
load(EmberLoading *loading, const char *path, EmberStream *stream, goffset size, GError **error)
{
  const gint64 start_time = g_get_monotonic_time();
  g_auto(Piece) whole = { 0 };
  guint64 bounds[MAX_PIECES + 1];
  guint n_pieces;

  piece_init(&whole, loading, path, stream);
  whole.reader.is_plain_file = ember_stream_is_plain(stream) && size >= 0;
  whole.reader.may_defer_positions = loading->options->may_defer_positions &&
                                     whole.reader.is_plain_file &&
                                     loading->total >= MIN_DEFERRING_BYTES;
  whole.format = ember_formats_detect(stream, &whole.error);
  n_pieces = whole.format != NULL ? plan_pieces(&whole, size, bounds) : 1;
  if (whole.format != NULL)
    g_debug("%s: the format is %s, by %s; %s, in %u piece(s)", path, whole.format->id,
            whole.format->sniff != NULL ? "its first bytes" : "its JSON keys",
            ember_stream_is_plain(stream) ? "plain" : "packed or encoded", n_pieces);

  if (whole.format == NULL) {
    ember_name_file_in_error(&whole.error, path);
    piece_settle_error(&whole);
  } else if (n_pieces == 1 || !read_in_pieces(&whole, bounds, n_pieces)) {
    piece_read(&whole);
  }
  check_rejected_lines(&whole);
  g_debug("%s: %s after %.1f ms; %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " lines rejected",
          path, whole.error == NULL ? "read" : "refused",
          (double) (g_get_monotonic_time() - start_time) / 1000, whole.reader.n_rejected_lines,
          whole.n_lines);
  if (whole.error != NULL) {
    g_propagate_error(error, g_steal_pointer(&whole.error));
    return NULL;
  }
  label_builder(&whole);
  return g_steal_pointer(&whole.reader.builder);
}

EmberBuilder *
ember_load_stream(EmberLoading *loading, const char *path, EmberStream *stream, GError **error)
{
  return load(loading, path, stream, -1, error);
}

EmberBuilder *
ember_load_opened_file(EmberLoading *loading, const char *path, EmberStream *stream, GError **error)
{
  const goffset size = ember_file_get_size(path);
  GStatBuf before;
  const gboolean is_file = size >= 0 && g_stat(path, &before) == 0;
  EmberBuilder *builder = load(loading, path, stream, size, error);

  if (builder != NULL && is_file)
    warn_if_changed(builder, path, &before);
  return builder;
}

EmberBuilder *
ember_load_file(EmberLoading *loading, const char *path, GError **error)
{
  g_autoptr(EmberStream) stream = ember_stream_open(path, loading->cancellable, error);

  if (stream != NULL)
    return ember_load_opened_file(loading, path, stream, error);
  ember_name_file_in_error(error, path);
  return NULL;
}
