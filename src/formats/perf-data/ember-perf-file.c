#include "ember-perf-file.h"

#include "ember-limits.h"
#include "ember-perf-input.h"
#include "ember-save.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* "PERFILE2", as a number in the byte order of the machine that recorded. */
#define MAGIC 0x32454c4946524550U
#define PIPE_HEADER_BYTES 16U
#define FILE_HEADER_BYTES 104U
#define SECTION_BYTES 16U
#define FEATURE_WORDS 4U
#define MAX_COPY_GIB 16U
/* The largest real ones, the build ids of a whole system, have a few MiB. */
#define MAX_SECTION_BYTES (64U << 20)
/* An event has an id for each CPU or thread. */
#define MAX_ID_BYTES (16U << 20)

typedef struct {
  guint64 offset;
  guint64 size;
} Section;

typedef struct {
  guint64 attr_size; /* with the section of its ids */
  Section attrs;
  Section data;
  guint64 features[FEATURE_WORDS];
} Header;

void
ember_perf_file_free(EmberPerfFile *self)
{
  for (guint i = 0; i < self->streams->len; i++) {
    if (self->streams->pdata[i] != self->reader->stream)
      ember_stream_free(self->streams->pdata[i]);
  }
  g_ptr_array_unref(self->streams);
  ember_perf_setup_free(self->setup);
  if (self->descriptor >= 0)
    close(self->descriptor);
  g_free(self->copy);
  g_free(self);
}

static gboolean
fail_with(const EmberPerfFile *self, const GError *cause, GError **error)
{
  g_autofree char *name = ember_describe_path(self->reader->path);

  g_set_error(error, cause->domain, cause->code, "%s: %s", name, cause->message);
  return FALSE;
}

gboolean
ember_perf_file_check(const EmberPerfFile *self, GError **error)
{
  for (guint i = 0; i < self->streams->len; i++) {
    const GError *cause = ember_stream_get_error(self->streams->pdata[i]);

    if (cause != NULL)
      return fail_with(self, cause, error);
  }
  return TRUE;
}

/* The build ids and the names of the events are stored last and needed first, so compressed data
 * and standard input go through a file. It is deleted at once, and reached by its descriptor. */
static gboolean
make_copy(EmberPerfFile *self, GError **error)
{
  EmberStream *stream = self->reader->stream;
  g_autofree char *path = NULL;
  g_autoptr(GOutputStream) file = NULL;

  self->descriptor = g_file_open_tmp("emberscope-XXXXXX.data", &path, error);
  if (self->descriptor < 0)
    return FALSE;
  g_unlink(path);
  self->copy = g_strdup_printf("/proc/self/fd/%d", self->descriptor);
  file = g_unix_output_stream_new(self->descriptor, FALSE);
  for (EmberText bytes; (bytes = ember_stream_peek(stream, 1)).length > 0;) {
    if (ember_stream_get_offset(stream) >> 30 >= MAX_COPY_GIB) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                  _("it expands beyond the limit of %u GiB; unpack it first"), MAX_COPY_GIB);
      return FALSE;
    }
    if (!g_output_stream_write_all(file, bytes.data, bytes.length, NULL, NULL, error))
      return FALSE;
    ember_stream_skip(stream, bytes.length);
    self->size += bytes.length;
  }
  return TRUE;
}

static gboolean
open_descriptor(EmberPerfFile *self, GError **error)
{
  if (!self->reader->is_plain_file)
    return make_copy(self, error);
  self->size = (guint64) MAX(ember_file_get_size(self->reader->path), 0);
  self->descriptor = open(self->reader->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (self->descriptor < 0) {
    const int cause = errno;

    g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(cause), g_strerror(cause));
  }
  return self->descriptor >= 0;
}

static Section
take_section(EmberPerfCursor *cursor)
{
  const guint64 offset = ember_perf_take_u64(cursor);

  return (Section){ offset, ember_perf_take_u64(cursor) };
}

/* Returns the bytes that @cursor then reads, or NULL if the file does not hold the section. */
static char *
read_section(const EmberPerfFile *self, Section section, EmberPerfCursor *cursor)
{
  g_autofree char *bytes = NULL;

  if (section.size > MIN(self->size, MAX_SECTION_BYTES) ||
      section.offset > self->size - section.size)
    return NULL;
  bytes = g_malloc(section.size + 1);
  if (pread(self->descriptor, bytes, section.size, (off_t) section.offset) != (gssize) section.size)
    return NULL;
  *cursor = ember_perf_cursor((EmberText){ bytes, section.size }, self->setup->swaps);
  return g_steal_pointer(&bytes);
}

static gboolean
read_attrs(EmberPerfFile *self, const Header *header)
{
  EmberPerfCursor attrs;
  g_autofree char *bytes = read_section(self, header->attrs, &attrs);
  guint64 id_bytes = 0;

  if (bytes == NULL || header->attr_size < PERF_ATTR_SIZE_VER0 + SECTION_BYTES ||
      header->attr_size > header->attrs.size)
    return FALSE;
  while (ember_perf_count_left(&attrs) >= header->attr_size &&
         ember_builder_get_error(self->reader->builder) == NULL) {
    const EmberPerfCursor fields = ember_perf_take(&attrs, header->attr_size - SECTION_BYTES, 1);
    const Section section = take_section(&attrs);
    EmberPerfCursor ids;
    g_autofree char *id_list = read_section(self, section, &ids);

    if (id_list == NULL || (id_bytes += section.size) > MIN(self->size, MAX_ID_BYTES))
      return FALSE;
    ember_perf_setup_add_attr(self->setup, fields, ids);
  }
  return TRUE;
}

/* Reads the feature whose section is given at @place, and raises @end to where that ends. */
static gboolean
read_feature(EmberPerfFile *self, guint feature, guint64 place, guint64 *end)
{
  EmberPerfCursor cursor;
  g_autofree char *entry = read_section(self, (Section){ place, SECTION_BYTES }, &cursor);
  g_autofree char *bytes = NULL;
  Section section;

  if (entry == NULL)
    return FALSE;
  section = take_section(&cursor);
  *end = MAX(*end, section.offset + section.size);
  if (!ember_perf_setup_wants_feature(feature))
    return TRUE;
  bytes = read_section(self, section, &cursor);
  return bytes != NULL && ember_perf_setup_read_feature(self->setup, feature, cursor);
}

/* After the records stands the place of each section that the header has a bit for. */
static void
read_features(EmberPerfFile *self, const Header *header)
{
  guint64 place = header->data.offset + header->data.size;
  guint64 end = place;
  g_autofree char *beyond = NULL;
  EmberPerfCursor cursor;

  for (guint feature = 0; feature < 64 * FEATURE_WORDS; feature++) {
    if ((header->features[feature / 64] >> (feature % 64) & 1) == 0)
      continue;
    if (!read_feature(self, feature, place, &end))
      ember_reader_warn(ember_perf_at(self->reader, MIN(place, self->size)),
                        _("skipped a damaged section, so names or build ids may be missing"));
    place += SECTION_BYTES;
  }
  beyond = read_section(self, (Section){ end, sizeof(guint64) }, &cursor);
  if (beyond != NULL && ember_perf_has_magic(ember_perf_get_rest(&cursor)))
    ember_perf_refuse_second_recording(self->reader);
}

static gboolean
add_stream(EmberPerfFile *self, const char *path, guint64 start, guint64 end, GError **error)
{
  EmberStream *stream = ember_stream_open_range(path, start, end, self->reader->cancellable, error);

  if (stream == NULL)
    return FALSE;
  /* The bytes of a copy were counted when it was made. */
  if (self->copy == NULL)
    ember_stream_copy_watch(stream, self->reader->stream);
  g_ptr_array_add(self->streams, stream);
  return TRUE;
}

/* Beside its file "data", perf record --threads writes data.0, data.1 and so on. */
static gboolean
add_data_files(EmberPerfFile *self, GError **error)
{
  g_autofree char *folder = g_path_get_dirname(self->reader->path);

  for (guint number = 0; self->copy == NULL; number++) {
    g_autofree char *path = g_strdup_printf("%s/data.%u", folder, number);

    if (ember_file_get_size(path) < 0)
      break;
    ember_save_protect(path);
    if (!add_stream(self, path, 0, EMBER_STREAM_END, error))
      return FALSE;
  }
  if (self->streams->len == 1 && self->setup->has_data_files) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("“perf record --threads” put its samples in the files data.0, data.1 and "
                          "so on, which are not beside it. Open the whole folder."));
    return FALSE;
  }
  return TRUE;
}

static gboolean
add_streams(EmberPerfFile *self, const Header *header, GError **error)
{
  const char *path = self->copy != NULL ? self->copy : self->reader->path;
  /* perf fills in the size of the records, and adds the sections, when it ends. */
  const gboolean is_whole =
      header->data.size > 0 && header->data.size <= self->size - header->data.offset;

  if (is_whole)
    read_features(self, header);
  else
    ember_reader_warn(ember_perf_at(self->reader, self->size),
                      _("the recording was cut short, or perf is still writing it, so its last "
                        "samples and its build ids are missing"));
  if (!add_stream(self, path, header->data.offset,
                  is_whole ? header->data.offset + header->data.size : self->size, error))
    return FALSE;
  if (is_whole ? self->setup->has_data_files : g_str_equal(ember_skip_folders(path), "data"))
    return add_data_files(self, error);
  return TRUE;
}

/* A recording has no date of its own, so perf too shows that of its file. */
static void
note_date(const EmberPerfFile *self)
{
  GStatBuf status;
  g_autoptr(GDateTime) time = self->copy == NULL && fstat(self->descriptor, &status) == 0
                                  ? g_date_time_new_from_unix_local(status.st_mtime)
                                  : NULL;
  g_autofree char *text = time != NULL ? g_date_time_format(time, "%F %T") : NULL;

  if (text != NULL)
    ember_builder_add_note(self->reader->builder, EMBER_TEXT("captured on"), ember_text(text));
}

/* @cursor stands after the magic number and the header's size. */
static Header
take_header(EmberPerfCursor *cursor)
{
  Header header = { .attr_size = ember_perf_take_u64(cursor) };

  header.attrs = take_section(cursor);
  header.data = take_section(cursor);
  take_section(cursor); /* event types, which perf does not write any more */
  for (guint i = 0; i < FEATURE_WORDS; i++)
    header.features[i] = ember_perf_take_u64(cursor);
  return header;
}

EmberPerfFile *
ember_perf_file_open(EmberReader *reader, GError **error)
{
  EmberPerfCursor start =
      ember_perf_cursor(ember_stream_peek(reader->stream, FILE_HEADER_BYTES), 0);
  g_autoptr(EmberPerfFile) self = g_new(EmberPerfFile, 1);
  g_autoptr(GError) cause = NULL;
  Header header;

  start.swaps = ember_perf_take_u64(&start) != MAGIC;
  *self = (EmberPerfFile){ .setup = ember_perf_setup_new(reader->builder, start.swaps),
                           .streams = g_ptr_array_new(),
                           .reader = reader,
                           .descriptor = -1 };
  if (ember_perf_take_u64(&start) == PIPE_HEADER_BYTES) {
    ember_stream_skip(reader->stream, PIPE_HEADER_BYTES);
    g_ptr_array_add(self->streams, reader->stream);
    return g_steal_pointer(&self);
  }

  header = take_header(&start);
  if (start.overran) {
    ember_reader_fail(reader, error, EMBER_ERROR_MALFORMED, _("the file ends inside its header"));
    return NULL;
  }
  if (open_descriptor(self, &cause)) {
    if (header.data.offset > self->size || !read_attrs(self, &header)) {
      ember_reader_fail(ember_perf_at(reader, MIN(header.attrs.offset, self->size)), error,
                        EMBER_ERROR_MALFORMED, _("the list of its events is damaged or cut off"));
      return NULL;
    }
    note_date(self);
    if (add_streams(self, &header, &cause))
      return g_steal_pointer(&self);
  }
  fail_with(self, cause, error);
  return NULL;
}
