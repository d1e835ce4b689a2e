#include "ember-pyinstrument-frames.h"

#include "ember-decimal.h"
#include "ember-text-index.h"
#include "ember-words.h"

#define FIELD_END '\0'
#define ATTRIBUTE_START '\1'

/* What pyinstrument takes to be one function: a frame without its attributes. */
typedef struct {
  EmberText name;
  EmberText file;
  gint64 line; /* where it begins; for a thread, its id */
  EmberFunctionFlags flags;
  guint32 heaviest_class; /* a node of class_uses; EMBER_ROOT, which weighs nothing, for none */
  gboolean is_application_code;
  guint32 function; /* EMBER_NONE until it is needed */
} Identity;

typedef struct {
  guint32 identity;
  guint32 class_use;
  guint32 line;
  guint32 location; /* EMBER_NONE until it is needed */
} Frame;

struct _EmberPyFrames {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberTextIndex frame_texts;
  GArray *frames;
  EmberTextIndex identity_texts;
  GArray *identities;
  EmberTextIndex class_names;
  EmberPaths class_uses; /* below the root an identity, below that each of its classes */
  GArray *class_weights; /* double, by node of class_uses */
  GHashTable *library_folders;
};

EmberPyFrames *
ember_py_frames_new(EmberReader *reader)
{
  EmberPyFrames *self = g_new0(EmberPyFrames, 1);

  self->reader = reader;
  self->builder = reader->builder;
  self->frames = g_array_new(FALSE, FALSE, sizeof(Frame));
  self->identities = g_array_new(FALSE, FALSE, sizeof(Identity));
  ember_paths_init(&self->class_uses);
  self->class_weights = g_array_new(FALSE, TRUE, sizeof(double));
  self->library_folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
ember_py_frames_free(EmberPyFrames *self)
{
  ember_text_index_clear(&self->frame_texts);
  g_array_unref(self->frames);
  ember_text_index_clear(&self->identity_texts);
  g_array_unref(self->identities);
  ember_text_index_clear(&self->class_names);
  ember_paths_clear(&self->class_uses);
  g_array_unref(self->class_weights);
  g_hash_table_unref(self->library_folders);
  g_free(self);
}

static Identity *
get_identity(const EmberPyFrames *self, guint32 frame)
{
  const guint32 identity = g_array_index(self->frames, Frame, frame).identity;

  return &g_array_index(self->identities, Identity, identity);
}

static gint64
parse_number(EmberText text)
{
  gint64 number;

  return ember_decimal_parse(text, 0, &number) ? number : 0;
}

static guint32
add_identity(EmberPyFrames *self, EmberText text)
{
  const guint32 id = ember_text_index_add(&self->identity_texts, text);

  if (id == self->identities->len) {
    EmberText rest = self->identity_texts.texts[id];
    Identity identity = { .function = EMBER_NONE };

    identity.name = ember_text_take_until(&rest, FIELD_END);
    identity.file = ember_text_take_until(&rest, FIELD_END);
    identity.line = parse_number(ember_text_take_until(&rest, FIELD_END));
    g_array_append_val(self->identities, identity);
  }
  return id;
}

static guint32
add_class_use(EmberPyFrames *self, guint32 identity, EmberText class_name)
{
  const guint32 parent = ember_paths_add(&self->class_uses, EMBER_ROOT, identity);
  const guint32 use = ember_paths_add(&self->class_uses, parent,
                                      ember_text_index_add(&self->class_names, class_name));

  g_array_set_size(self->class_weights, self->class_uses.length);
  return use;
}

static Frame
parse_frame(EmberPyFrames *self, EmberText rest)
{
  Frame frame = { .class_use = EMBER_ROOT, .location = EMBER_NONE };

  frame.identity = add_identity(self, ember_text_take_until(&rest, ATTRIBUTE_START));
  while (rest.length > 0) {
    const EmberText attribute = ember_text_take_until(&rest, ATTRIBUTE_START);
    EmberText value;

    if (attribute.length < 2)
      continue;
    value = (EmberText){ attribute.data + 1, attribute.length - 1 };
    if (attribute.data[0] == 'c')
      frame.class_use = add_class_use(self, frame.identity, value);
    else if (attribute.data[0] == 'l')
      frame.line = ember_to_position(parse_number(value));
    else if (ember_text_is(attribute, "h1"))
      g_array_index(self->identities, Identity, frame.identity).flags |=
          EMBER_FUNCTION_WANTS_HIDING;
  }
  return frame;
}

static void
weigh_class(EmberPyFrames *self, Identity *identity, guint32 use, gint64 weight)
{
  double *weights = &g_array_index(self->class_weights, double, 0);

  weights[use] += (double) weight;
  if (identity->heaviest_class == EMBER_ROOT || weights[use] > weights[identity->heaviest_class])
    identity->heaviest_class = use;
}

guint32
ember_py_frames_add(EmberPyFrames *self, EmberText text, gint64 weight)
{
  const guint32 id = ember_text_index_add(&self->frame_texts, text);
  guint32 class_use;

  if (id == self->frames->len) {
    const Frame frame = parse_frame(self, self->frame_texts.texts[id]);

    g_array_append_val(self->frames, frame);
    self->reader->held += sizeof frame + sizeof(Identity) + 2 * text.length;
  }
  class_use = g_array_index(self->frames, Frame, id).class_use;
  if (class_use != EMBER_ROOT)
    weigh_class(self, get_identity(self, id), class_use, weight);
  return id;
}

guint32
ember_py_frames_get_thread(EmberPyFrames *self, guint32 frame)
{
  const Identity *identity = get_identity(self, frame);
  guint32 part;
  EmberPartInfo *info;

  if (!ember_text_is(identity->file, "<thread>"))
    return EMBER_NONE;

  part = ember_builder_add_part(self->builder, self->frame_texts.texts[frame]);
  info = ember_builder_get_part(self->builder, part);
  info->name = info->thread_name = ember_builder_intern(self->builder, identity->name);
  info->thread = identity->line;
  return part;
}

void
ember_py_frames_add_library_folder(EmberPyFrames *self, EmberText folder)
{
  if (folder.length > 0 &&
      g_hash_table_add(self->library_folders, g_strndup(folder.data, folder.length)))
    self->reader->held += folder.length;
}

void
ember_py_frames_mark_library(EmberPyFrames *self, guint32 frame)
{
  get_identity(self, frame)->flags |= EMBER_FUNCTION_LIBRARY;
}

static gboolean
is_in_library_folder(const EmberPyFrames *self, EmberText file)
{
  g_autofree char *path = g_strndup(file.data, MIN(file.length, PATH_MAX));

  for (gsize end = strlen(path); end-- > 0;) {
    if (path[end] == '/' || path[end] == '\\') {
      path[end] = '\0';
      if (g_hash_table_contains(self->library_folders, path))
        return TRUE;
    }
  }
  return FALSE;
}

/* Code from eval() or a prompt belongs to whoever ran it. */
static gboolean
follows_caller(const Identity *identity)
{
  return ember_text_is(identity->file, "<string>") || ember_text_is(identity->file, "<stdin>");
}

/* Waiting has no file. It is not taken for a library, so that it stays in sight. */
static gboolean
has_application_file(const EmberPyFrames *self, const Identity *identity)
{
  if (ember_text_is(identity->name, "[await]") || ember_text_is(identity->name, "[out-of-context]"))
    return TRUE;
  if (ember_text_has_prefix(identity->file, "<"))
    return ember_text_has_prefix(identity->file, "<ipython-input-");
  return identity->file.length > 0 && !is_in_library_folder(self, identity->file);
}

static void
find_application_code(EmberPyFrames *self, const EmberPaths *nodes)
{
  g_autofree guint8 *is_application_node = g_new(guint8, nodes->length);

  for (guint id = 0; id < self->identities->len; id++) {
    Identity *identity = &g_array_index(self->identities, Identity, id);

    identity->is_application_code = has_application_file(self, identity);
  }

  is_application_node[EMBER_ROOT] = TRUE;
  for (guint32 node = 1; node < nodes->length; node++) {
    Identity *identity = get_identity(self, nodes->nodes[node].key);

    is_application_node[node] = follows_caller(identity)
                                    ? is_application_node[nodes->nodes[node].parent]
                                    : identity->is_application_code;
    identity->is_application_code |= is_application_node[node];
  }
}

static guint32
add_function(EmberPyFrames *self, const Identity *identity)
{
  g_autoptr(GString) name = g_string_new(NULL);
  EmberFunctionText function = {
    .file = identity->file,
    .line = ember_to_position(identity->line),
    .flags = EMBER_FUNCTION_BY_POSITION | identity->flags |
             (identity->is_application_code ? 0 : EMBER_FUNCTION_LIBRARY),
  };

  if (identity->heaviest_class != EMBER_ROOT) {
    const guint32 class_id = self->class_uses.nodes[identity->heaviest_class].key;
    const EmberText class_name = self->class_names.texts[class_id];

    g_string_append_len(name, class_name.data, (gssize) class_name.length);
    g_string_append_c(name, '.');
  }
  g_string_append_len(name, identity->name.data, (gssize) identity->name.length);
  function.name = (EmberText){ name->str, name->len };
  return ember_builder_add_function(self->builder, &function);
}

static guint32
resolve_frame(guint32 parent, guint32 id, gpointer user_data)
{
  EmberPyFrames *self = user_data;
  Frame *frame = &g_array_index(self->frames, Frame, id);
  Identity *identity = get_identity(self, id);

  if (identity->function == EMBER_NONE)
    identity->function = add_function(self, identity);
  if (frame->location == EMBER_NONE)
    frame->location = ember_builder_add_location_at(self->builder, identity->function,
                                                    EMBER_TEXT(""), frame->line, 0);
  return ember_builder_add_node(self->builder, parent, frame->location);
}

guint32 *
ember_py_frames_resolve(EmberPyFrames *self, const EmberDraft *draft)
{
  find_application_code(self, &draft->nodes);
  return ember_draft_resolve(draft, resolve_frame, self);
}
