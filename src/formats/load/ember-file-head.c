#include "ember-file-head.h"

#include "ember-archive.h"
#include "ember-decimal.h"
#include "ember-formats.h"
#include "ember-id-table.h"
#include "ember-words.h"

static void
read_callgrind_header(EmberFileHead *self, EmberText head)
{
  while (head.length > 0) {
    EmberText value = ember_text_take_until(&head, '\n');
    const EmberText key = ember_text_take_until(&value, ':');
    const EmberText word = ember_text_take_word(&value);

    if (ember_text_is(key, "events"))
      return;
    if (ember_text_is(key, "pid"))
      ember_decimal_parse(word, 0, &self->pid);
    else if (ember_text_is(key, "part"))
      ember_decimal_parse(word, 0, &self->dump);
    else if (ember_text_is(key, "thread"))
      ember_decimal_parse(word, 0, &self->thread);
    else if (ember_text_is(key, "cmd"))
      self->program = ember_hash_text(word);
  }
}

EmberFileHead
ember_file_head_peek(EmberStream *stream)
{
  EmberFileHead self = {
    .is_empty = ember_stream_peek(stream, 1).length == 0,
    .is_archive = ember_archive_sniff(stream),
  };

  self.format = ember_formats_detect(stream, NULL);
  if (ember_file_head_is(&self, "callgrind"))
    read_callgrind_header(&self, ember_stream_peek(stream, 1));
  return self;
}

EmberFileHead
ember_file_head_read(const char *path)
{
  const goffset size = ember_file_get_size(path);
  g_autoptr(EmberStream) stream = size > 0 ? ember_stream_open(path, NULL, NULL) : NULL;

  return stream != NULL ? ember_file_head_peek(stream) : (EmberFileHead){ .is_empty = size == 0 };
}

gboolean
ember_file_head_is(const EmberFileHead *self, const char *format_id)
{
  return self->format != NULL && g_str_equal(self->format->id, format_id);
}
