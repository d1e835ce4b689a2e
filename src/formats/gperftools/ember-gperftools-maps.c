/* A line of the map is as in /proc/PID/maps, or brief: "START-END: PATH (@OFFSET) BUILD_ID". Go
 * writes no map, so its addresses are those of the program that the user names. */
#include "ember-gperftools-maps.h"

#include "ember-words.h"

#include <glib/gi18n.h>

const char ember_gperftools_advice[] =
    N_("Name the program, as it was built, with --executable or with “Choose Program…” in the "
       "window. If stacks are short, build with -fno-omit-frame-pointer.");

typedef struct {
  guint64 start;
  guint64 end;
  guint64 offset;
  EmberText path;
  EmberText build_id;
} Line;

typedef struct {
  EmberReader *reader;
  EmberSymbolizer *symbolizer;
  EmberMappings mappings;
  char *executable; /* the user's choice as an absolute path, or NULL */
  char *program;    /* the path that the map gives it, or NULL */
  char *build;      /* what "$build" stands for, or NULL */
} Map;

gboolean
ember_gperftools_parse_hex(EmberText word, guint64 *value)
{
  word = ember_text_drop(word, ember_text_has_prefix(word, "0x") ? 2 : 0);
  *value = 0;
  for (gsize i = 0; i < word.length; i++) {
    const int digit = g_ascii_xdigit_value(word.data[i]);

    if (digit < 0 || *value >> 60 != 0)
      return FALSE;
    *value = *value << 4 | (guint64) digit;
  }
  return word.length > 0;
}

static void
parse_brief_line(EmberText text, Line *line)
{
  EmberText word;

  line->path = ember_text_take_word(&text);
  word = ember_text_take_word(&text);
  if (ember_text_has_prefix(word, "(@") && ember_text_strip_suffix(&word, ")")) {
    ember_gperftools_parse_hex(ember_text_drop(word, 2), &line->offset);
    word = ember_text_take_word(&text);
  }
  line->build_id = word;
}

/* FALSE unless it maps code. */
static gboolean
parse_line(EmberText text, Line *line)
{
  EmberText range = ember_text_take_word(&text);
  const gboolean is_brief = ember_text_strip_suffix(&range, ":");

  *line = (Line){ 0 };
  if (!ember_gperftools_parse_hex(ember_text_take_until(&range, '-'), &line->start) ||
      !ember_gperftools_parse_hex(range, &line->end))
    return FALSE;
  if (is_brief) {
    parse_brief_line(text, line);
    return TRUE;
  }
  if (!ember_text_contains(ember_text_take_word(&text), "x") ||
      !ember_gperftools_parse_hex(ember_text_take_word(&text), &line->offset))
    return FALSE;
  ember_text_take_word(&text); /* the device */
  ember_text_take_word(&text); /* the inode */
  line->path = ember_text_trim(text);
  return TRUE;
}

static gboolean
may_be_program(const char *path)
{
  const char *name = ember_skip_folders(path);

  return name[0] != '[' && !g_str_has_suffix(name, ".so") && strstr(name, ".so.") == NULL;
}

static void
add_mapping(Map *self, const Line *line)
{
  const gboolean is_in_build = self->build != NULL && ember_text_has_prefix(line->path, "$build");
  const EmberText rest = ember_text_drop(line->path, is_in_build ? strlen("$build") : 0);
  g_autofree char *path =
      g_strdup_printf("%s%.*s", is_in_build ? self->build : "", (int) rest.length, rest.data);
  const EmberMappedFile file = { .offset = line->offset, .length = line->end - line->start };
  EmberMapping mapping = { line->start, line->end, line->start - line->offset };

  if (self->program == NULL && may_be_program(path))
    self->program = g_strdup(path);
  if (self->executable != NULL && g_strcmp0(path, self->program) == 0)
    mapping.object = ember_symbolizer_add_chosen_file(self->symbolizer, self->executable, &file);
  else
    mapping.object = ember_symbolizer_add_build(self->symbolizer, ember_text(path), line->build_id);
  if (mapping.object == NULL)
    mapping.object = ember_symbolizer_add_mapped_file(self->symbolizer, path, &file);
  self->reader->held += ember_mappings_add(&self->mappings, &mapping) + EMBER_OBJECT_BYTES;
}

static void
read_map(Map *self)
{
  EmberText text;
  Line line;

  while (ember_stream_next_line(self->reader->stream, &text)) {
    text = ember_text_trim(text);
    if (ember_text_has_prefix(text, "build=")) {
      ember_text_take_until(&text, '=');
      g_free(self->build);
      self->build = g_strndup(text.data, MIN(text.length, PATH_MAX));
    } else if (parse_line(text, &line) && line.path.length > 0) {
      add_mapping(self, &line);
    }
  }
}

/* Only a program that is not position-independent runs at the addresses that its file gives. */
static void
map_executable(Map *self, const EmberAddressStacks *stacks)
{
  EmberObject *object =
      ember_symbolizer_add_chosen_file(self->symbolizer, self->executable, &(EmberMappedFile){ 0 });
  const EmberElf *layout = ember_object_get_layout(object);
  g_autofree char *name = g_filename_display_name(self->executable);

  for (guint i = 0; layout != NULL && i < layout->segments->len; i++) {
    const EmberSegment *segment = &g_array_index(layout->segments, EmberSegment, i);

    ember_mappings_add(&self->mappings,
                       &(EmberMapping){ segment->range.start, segment->range.end,
                                        segment->range.start - segment->offset, object });
  }
  for (guint32 i = 0; i < stacks->n_addresses; i++) {
    if (ember_mappings_find(&self->mappings, stacks->addresses[i].address) != NULL)
      return;
  }
  if (stacks->n_addresses > 0)
    ember_reader_advise(self->reader,
                        _("none of its addresses is in %s, and it has no memory map that says "
                          "where the program was loaded"),
                        name);
}

static void
name_program(const Map *self)
{
  EmberBuilder *builder = self->reader->builder;
  const EmberProfile *profile = ember_builder_get_profile(builder);
  const char *path = self->executable != NULL ? self->executable : self->program;

  ember_builder_add_note(builder, EMBER_TEXT(EMBER_NOTE_EXECUTABLE),
                         ember_text(path != NULL ? path : EMBER_UNKNOWN_FUNCTION));
  for (guint32 part = 0; path != NULL && part < profile->n_parts; part++)
    profile->parts[part].program =
        ember_builder_intern(builder, ember_text(ember_skip_folders(path)));
}

gboolean
ember_gperftools_name_addresses(EmberReader *reader, EmberAddressStacks *stacks)
{
  const char *executable = reader->options->executable;
  g_autoptr(EmberSymbolizer) symbolizer = ember_symbolizer_new(
      reader->builder, &reader->options->symbols, reader->path, reader->cancellable);
  Map self = { reader, symbolizer,
               .executable =
                   executable != NULL ? g_canonicalize_filename(executable, NULL) : NULL };

  read_map(&self);
  if (self.program == NULL && self.executable != NULL)
    map_executable(&self, stacks);
  for (guint32 i = 0; i < stacks->n_addresses && ember_stream_check(reader->stream); i++) {
    const EmberAddress *address = &stacks->addresses[i];

    ember_address_stacks_symbolize(
        stacks, i, symbolizer,
        ember_mappings_find(&self.mappings, address->address - address->is_return));
  }
  if (stacks->n_addresses > 0)
    name_program(&self);
  ember_symbolizer_finish(symbolizer);
  ember_mappings_clear(&self.mappings);
  g_free(self.executable);
  g_free(self.program);
  g_free(self.build);
  return ember_stream_check(reader->stream);
}
