#include "ember-v8-frames.h"

#include "ember-stack-builder.h"

typedef struct {
  EmberV8Frame frame;
  guint32 location;
} KnownFrame;

struct _EmberV8Frames {
  EmberReader *reader;
  GArray *known; /* KnownFrame */
  GStringChunk *texts;
  EmberIdTable index;
};

EmberV8Frames *
ember_v8_frames_new(EmberReader *reader)
{
  EmberV8Frames *self = g_new0(EmberV8Frames, 1);

  self->reader = reader;
  self->known = g_array_new(FALSE, FALSE, sizeof(KnownFrame));
  self->texts = g_string_chunk_new(4096);
  return self;
}

void
ember_v8_frames_free(EmberV8Frames *self)
{
  g_array_unref(self->known);
  g_string_chunk_free(self->texts);
  ember_id_table_clear(&self->index);
  g_free(self);
}

static inline gboolean
texts_match(EmberText a, EmberText b)
{
  return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static gboolean
frame_matches(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberV8Frame *a = key;
  const EmberV8Frame *b = &((const KnownFrame *) records)[id].frame;

  return a->line == b->line && a->column == b->column && texts_match(a->name, b->name) &&
         texts_match(a->url, b->url);
}

static EmberText
keep_text(EmberV8Frames *self, EmberText text)
{
  if (text.length == 0)
    return EMBER_TEXT("");
  return (EmberText){ g_string_chunk_insert_len(self->texts, text.data, (gssize) text.length),
                      text.length };
}

/* The texts of @frame end in NUL. */
static guint32
add_new_frame(EmberBuilder *builder, const EmberV8Frame *frame)
{
  if (ember_text_is(frame->name, "(root)") && frame->url.length == 0)
    return EMBER_NONE;

  g_autofree char *path = g_filename_from_uri(frame->url.data, NULL, NULL);
  const EmberFunctionText function = {
    .name = frame->name.length > 0 ? frame->name : EMBER_TEXT("(anonymous)"),
    .file = path != NULL ? ember_text(path) : frame->url,
    .line = ember_to_position(frame->line),
    .column = ember_to_position(frame->line) > 0 ? ember_to_position(frame->column) : 0,
    .flags = EMBER_FUNCTION_BY_POSITION,
  };

  return ember_builder_add_location(builder, ember_builder_add_function(builder, &function));
}

guint32
ember_v8_frames_add(EmberV8Frames *self, const EmberV8Frame *frame)
{
  const guint32 hash =
      ember_hash_pair((guint64) ember_hash_text(frame->name) << 32 | ember_hash_text(frame->url),
                      (guint64) frame->line << 32 ^ (guint64) frame->column);
  const guint32 id =
      ember_id_table_find(&self->index, hash, frame_matches, frame, self->known->data);

  if (id != EMBER_NONE)
    return g_array_index(self->known, KnownFrame, id).location;

  KnownFrame known = {
    .frame = { keep_text(self, frame->name), keep_text(self, frame->url), frame->line,
               frame->column },
  };

  known.location = add_new_frame(self->reader->builder, &known.frame);
  ember_id_table_insert(&self->index, hash, self->known->len);
  g_array_append_val(self->known, known);
  self->reader->held += sizeof known + frame->name.length + frame->url.length;
  return known.location;
}

static gint64
count_from_one(const EmberJsonValue *from_zero)
{
  const gint64 number = ember_json_int(from_zero, -1);

  return MIN(number, G_MAXUINT32) + 1;
}

guint32
ember_v8_frames_add_json(EmberV8Frames *self, const EmberJsonValue *call_frame)
{
  EmberV8Frame frame = { 0 };

  if (!ember_json_is(call_frame, EMBER_JSON_OBJECT))
    return ember_builder_add_unknown_location(self->reader->builder);
  EMBER_JSON_FOREACH (member, call_frame) {
    if (ember_text_is(member->key, "functionName"))
      frame.name = member->text;
    else if (ember_text_is(member->key, "url"))
      frame.url = member->text;
    else if (ember_text_is(member->key, "lineNumber"))
      frame.line = count_from_one(member);
    else if (ember_text_is(member->key, "columnNumber"))
      frame.column = count_from_one(member);
  }
  return ember_v8_frames_add(self, &frame);
}
