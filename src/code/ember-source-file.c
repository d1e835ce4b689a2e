#include "ember-source-file.h"

#include "ember-save.h"

#include <glib/gi18n.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define PARAGRAPH_SEPARATOR "\xe2\x80\xa9"

/* Reads as many bytes as the file says that it has. The kernel's own files, some of which never
 * end, say that they have none. */
static char *
read_text(const char *path, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, error);
  g_autoptr(GFileInfo) info = NULL;
  g_autofree char *bytes = NULL;
  gsize length;

  if (stream == NULL)
    return NULL;
  ember_save_protect(path);
  info = g_file_input_stream_query_info(stream, G_FILE_ATTRIBUTE_STANDARD_SIZE, NULL, error);
  if (info == NULL)
    return NULL;
  if (g_file_info_get_size(info) > EMBER_MAX_SOURCE_BYTES) {
    g_autofree char *name = g_filename_display_name(path);

    g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                _("%s is larger than %u MiB, the limit for a source file."), name,
                EMBER_MAX_SOURCE_BYTES >> 20);
    return NULL;
  }
  length = g_file_info_get_size(info);
  bytes = g_malloc(length + 1);
  if (!g_input_stream_read_all(G_INPUT_STREAM(stream), bytes, length, &length, NULL, error))
    return NULL;
  return g_utf8_make_valid(bytes, (gssize) length);
}

static void
split_lines(EmberSourceFile *self, char *text)
{
  if (g_str_has_prefix(text, BYTE_ORDER_MARK))
    text += strlen(BYTE_ORDER_MARK);
  /* A text view would start a new line at one of these, and a compiler does not. */
  for (char *at = text; (at = strstr(at, PARAGRAPH_SEPARATOR)) != NULL;)
    memset(at, ' ', strlen(PARAGRAPH_SEPARATOR));

  while (*text != '\0') {
    const guint32 start = self->text->len;
    const gsize length = strcspn(text, "\r\n");

    g_array_append_val(self->starts, start);
    g_string_append_len(self->text, text, (gssize) length);
    g_string_append_c(self->text, '\n');
    text += length;
    text += *text == '\r';
    text += *text == '\n';
  }
  self->n_lines = self->starts->len;
  g_array_append_vals(self->starts, &(guint32){ self->text->len }, 1);
}

EmberSourceFile *
ember_source_file_load(const EmberFileFinder *finder, const char *recorded, GError **error)
{
  const char *embedded = ember_file_finder_get_text(finder, recorded);
  g_autofree char *path =
      embedded != NULL ? g_strdup(recorded) : ember_file_finder_find(finder, recorded);
  g_autofree char *text = NULL;
  EmberSourceFile *self;

  if (path == NULL) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("The source file %s was not found."),
                recorded);
    return NULL;
  }
  text = embedded != NULL ? g_strdup(embedded) : read_text(path, error);
  if (text == NULL)
    return NULL;

  ember_save_protect(path);
  self = g_new0(EmberSourceFile, 1);
  self->newer = embedded == NULL && ember_file_finder_is_newer(finder, path);
  self->is_embedded = embedded != NULL;
  self->path = g_steal_pointer(&path);
  self->text = g_string_sized_new(strlen(text) + 1);
  self->starts = g_array_new(FALSE, FALSE, sizeof(guint32));
  split_lines(self, text);
  return self;
}

void
ember_source_file_free(EmberSourceFile *self)
{
  if (self == NULL)
    return;
  g_free(self->path);
  g_string_free(self->text, TRUE);
  g_array_unref(self->starts);
  g_free(self);
}

EmberText
ember_source_file_get_line(const EmberSourceFile *self, guint32 line)
{
  if (self == NULL || line == 0 || line > self->n_lines)
    return EMBER_TEXT("");
  return ember_text_between(self->text->str + g_array_index(self->starts, guint32, line - 1),
                            self->text->str + g_array_index(self->starts, guint32, line) - 1);
}

static const EmberAnnotatedFile *
find_namesake(const EmberAnnotation *annotation, const char *path)
{
  g_autofree char *name = g_path_get_basename(path);
  const EmberAnnotatedFile *found = NULL;

  for (guint32 i = 0; i < annotation->n_files; i++) {
    g_autofree char *other = g_path_get_basename(annotation->files[i].path);

    if (annotation->files[i].path == path || (found == NULL && g_str_equal(name, other)))
      found = &annotation->files[i];
  }
  return found;
}

/* Whether a function begins and ends on the same lines of a file in both. */
static gboolean
spans_same_lines(const EmberAnnotation *annotation, const EmberAnnotatedFile *file,
                 const EmberAnnotation *base, const EmberAnnotatedFile *base_file)
{
  const EmberAnnotationEntry *entries = &annotation->entries[file->first_entry];
  const EmberAnnotationEntry *base_entries = &base->entries[base_file->first_entry];

  return entries[0].position.line == base_entries[0].position.line &&
         entries[file->n_entries - 1].position.line ==
             base_entries[base_file->n_entries - 1].position.line;
}

const char *
ember_source_match_base(const EmberAnnotation *annotation, const char *file,
                        const EmberSourceFile *source, const EmberAnnotation *base,
                        const EmberFileFinder *base_finder)
{
  const EmberAnnotatedFile *own = find_namesake(annotation, file);
  const EmberAnnotatedFile *other = find_namesake(base, file);
  g_autoptr(EmberSourceFile) base_source = NULL;

  if (own == NULL || other == NULL)
    return NULL;
  if (source != NULL)
    base_source = ember_source_file_load(base_finder, other->path, NULL);

  /* The baseline's text decides, if it is still as it was then. If both paths lead to one file, it
   * says nothing about the baseline's text. */
  if (base_source != NULL && !base_source->newer && !source->newer &&
      (other->path == file || base_source->is_embedded ||
       !g_str_equal(base_source->path, source->path)))
    return g_string_equal(base_source->text, source->text) ? other->path : NULL;
  return spans_same_lines(annotation, own, base, other) ? other->path : NULL;
}
