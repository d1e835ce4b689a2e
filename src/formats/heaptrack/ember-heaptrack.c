/* heaptrack's recordings. A line is a letter and hexadecimal numbers:
 *
 *   s LENGTH TEXT                         a string
 *   i ADDRESS MODULE FUNCTION FILE LINE…  an address, with its innermost inlined function first
 *   t ADDRESS PARENT                      a stack
 *   a SIZE STACK                          a site: blocks of one size from one stack
 *   + SITE, - SITE                        an allocation, and a free
 *   c MILLISECONDS                        the time of what follows
 *
 * Sites count from 0, and the other tables from 1. */
#include "ember-heap-builder.h"
#include "ember-limits.h"
#include "ember-reader.h"
#include "ember-stack-builder.h"
#include "ember-words.h"

#include <glib/gi18n.h>

#define OLDEST_VERSION 1
#define FIRST_VERSION_WITH_LENGTHS 3
#define NEWEST_VERSION 3
#define NS_PER_MS 1000000

typedef struct {
  guint32 location;
  guint8 is_main;
  guint8 is_new; /* C++'s operator new */
} Frame;

typedef struct {
  guint32 node;
  guint32 allocator : 31; /* the same node without operator new at its end */
  guint32 is_below_main : 1;
} Stack;

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberHeapBuilder *heap;
  guint64 version;
  gboolean has_ended;

  GPtrArray *strings; /* interned */
  GArray *frames;     /* those of each address, innermost first */
  GArray *frame_ends; /* guint32 by address */
  Stack *stacks;
  guint32 n_stacks;
  guint32 stacks_capacity;
  guint32 n_sites;
} Heaptrack;

static void
heaptrack_clear(Heaptrack *self)
{
  ember_heap_builder_free(self->heap);
  g_ptr_array_unref(self->strings);
  g_array_unref(self->frames);
  g_array_unref(self->frame_ends);
  g_free(self->stacks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Heaptrack, heaptrack_clear)

static inline guint
get_digit(char byte)
{
  const guint decimal = (guchar) byte - (guint) '0';
  const guint letter = ((guchar) byte | 0x20) - (guint) 'a';

  return decimal < 10 ? decimal : letter < 6 ? letter + 10 : G_MAXUINT;
}

/* Takes a blank and a number off @text. */
static inline gboolean
take_number(EmberText *text, guint64 *number)
{
  gsize at = 1;
  guint64 value = 0;

  if (text->length < 2 || text->data[0] != ' ')
    return FALSE;
  for (guint digit; at < text->length && (digit = get_digit(text->data[at])) < 16; at++)
    value = value << 4 | digit;
  if (at == 1 || at > 17 || (at < text->length && !ember_is_blank(text->data[at])))
    return FALSE;
  *text = ember_text_drop(*text, at);
  *number = value;
  return TRUE;
}

/* A damaged line of a table still takes its number, or all that follow would be wrong. */
static void
reject(Heaptrack *self)
{
  self->reader->n_rejected_lines++;
  ember_reader_warn(self->reader, _("a line is damaged, or refers to one that is missing"));
}

static const char *
get_string(Heaptrack *self, guint64 number)
{
  if (number >= self->strings->len)
    reject(self);
  return self->strings->pdata[number < self->strings->len ? number : 0];
}

static void
read_string(Heaptrack *self, EmberText text)
{
  guint64 length;

  if (self->version >= FIRST_VERSION_WITH_LENGTHS && !take_number(&text, &length))
    reject(self);
  g_ptr_array_add(self->strings,
                  (gpointer) ember_builder_intern(self->builder, ember_text_trim(text)));
}

/* Takes a function, and its file and line if they follow. */
static void
take_frame(Heaptrack *self, EmberText *text, guint64 address, const char *object)
{
  guint64 numbers[3] = { 0 };
  char hex[sizeof "0x0123456789abcdef"];

  for (gsize i = 0; i < G_N_ELEMENTS(numbers) && take_number(text, &numbers[i]); i++)
    continue;

  EmberFunctionInfo function = {
    .name = get_string(self, numbers[0]),
    .file = get_string(self, numbers[1]),
    .object = object,
    .flags = text->length > 0 ? EMBER_FUNCTION_INLINED : 0,
  };

  if (function.name[0] == '\0') {
    g_snprintf(hex, sizeof hex, "0x%" G_GINT64_MODIFIER "x", address);
    function.name = ember_builder_intern(self->builder, ember_text(hex));
    function.flags |= EMBER_FUNCTION_UNNAMED;
  }

  const Frame frame = {
    .location = ember_builder_add_location_at(
        self->builder, ember_builder_add_interned_function(self->builder, &function),
        EMBER_TEXT(""), ember_to_position((gint64) numbers[2]), 0),
    .is_main = g_str_equal(function.name, "main"),
    .is_new = g_str_has_prefix(function.name, "operator new(") ||
              g_str_has_prefix(function.name, "operator new[]("),
  };

  g_array_append_val(self->frames, frame);
}

static void
read_address(Heaptrack *self, EmberText text)
{
  guint64 address = 0;
  guint64 module = 0;
  gsize before;

  text = ember_text_trim_end(text);
  if (!take_number(&text, &address) || !take_number(&text, &module))
    reject(self);
  do {
    before = text.length;
    take_frame(self, &text, address, get_string(self, module));
  } while (text.length > 0 && text.length < before);
  if (text.length > 0)
    reject(self);
  g_array_append_val(self->frame_ends, self->frames->len);
}

static inline void
add_stack(Heaptrack *self, guint64 address, guint64 parent)
{
  const guint32 *ends = &g_array_index(self->frame_ends, guint32, 0);

  if (address >= self->frame_ends->len || parent >= self->n_stacks) {
    reject(self);
    address = parent = 0;
  }

  Stack stack = self->stacks[parent];

  for (guint32 at = ends[address]; address > 0 && at-- > ends[address - 1];) {
    const Frame *frame = &g_array_index(self->frames, Frame, at);

    if (frame->is_main && !stack.is_below_main)
      stack = (Stack){ EMBER_ROOT, EMBER_ROOT, .is_below_main = TRUE };
    stack.node = ember_builder_add_node(self->builder, stack.node, frame->location);
    if (!frame->is_new)
      stack.allocator = stack.node;
  }
  if (!ember_builder_has_room(self->builder, self->n_stacks, &ember_limit_nodes))
    return;
  EMBER_RESERVE(self->stacks, self->n_stacks, self->stacks_capacity);
  self->stacks[self->n_stacks++] = stack;
}

static void
read_stack(Heaptrack *self, EmberText text)
{
  guint64 address = G_MAXUINT64;
  guint64 parent = G_MAXUINT64;

  if (take_number(&text, &address))
    take_number(&text, &parent);
  add_stack(self, address, parent);
}

static inline void
add_site(Heaptrack *self, guint64 size, guint64 stack)
{
  if (size > G_MAXINT64) {
    reject(self);
    size = stack = 0;
  } else if (stack >= self->n_stacks) {
    reject(self);
    stack = 0;
  }
  self->n_sites =
      1 + ember_heap_builder_add_site(self->heap, self->stacks[stack].allocator, (gint64) size);
}

static void
read_site(Heaptrack *self, EmberText text)
{
  guint64 size = G_MAXUINT64;
  guint64 stack = G_MAXUINT64;

  if (take_number(&text, &size))
    take_number(&text, &stack);
  add_site(self, size, stack);
}

static inline void
add_block(Heaptrack *self, char sign, guint64 site)
{
  if (site >= self->n_sites)
    reject(self);
  else if (sign == '+')
    ember_heap_builder_allocate(self->heap, (guint32) site);
  else if (!ember_heap_builder_release(self->heap, (guint32) site))
    ember_reader_warn(self->reader, _("skipped a free of a block that was not allocated"));
}

static void
read_block(Heaptrack *self, char sign, EmberText text)
{
  guint64 site = G_MAXUINT64;

  take_number(&text, &site);
  add_block(self, sign, site);
}

static void
read_time(Heaptrack *self, EmberText text)
{
  guint64 time;

  if (take_number(&text, &time) && time < G_MAXINT64 / NS_PER_MS)
    ember_heap_builder_set_time(self->heap, (gint64) time * NS_PER_MS);
  else
    reject(self);
}

static gboolean
read_version(Heaptrack *self, EmberText text, GError **error)
{
  guint64 release = 0;

  if (self->version != 0)
    return ember_reader_fail(self->reader, error, EMBER_ERROR_MALFORMED,
                             _("a second heaptrack recording begins here. Open the separate files "
                               "instead."));
  if (!take_number(&text, &release) || !take_number(&text, &self->version) ||
      self->version < OLDEST_VERSION || self->version > NEWEST_VERSION)
    return ember_reader_fail(self->reader, error, EMBER_ERROR_UNSUPPORTED,
                             _("this version of heaptrack's format cannot be read, only %d to %d. "
                               "Convert it with “heaptrack_print -F out.folded FILE”."),
                             OLDEST_VERSION, NEWEST_VERSION);

  g_autofree char *producer =
      g_strdup_printf("heaptrack %u.%u.%u", (guint) (release >> 16 & 0xff),
                      (guint) (release >> 8 & 0xff), (guint) release & 0xff);

  ember_builder_get_profile(self->builder)->producer =
      ember_builder_intern(self->builder, ember_text(producer));
  return TRUE;
}

static gboolean
read_line(Heaptrack *self, char letter, EmberText text, GError **error)
{
  switch (letter) {
  case '+':
  case '-':
    read_block(self, letter, text);
    break;
  case 's':
    read_string(self, text);
    break;
  case 'i':
    read_address(self, text);
    break;
  case 't':
    read_stack(self, text);
    break;
  case 'a':
    read_site(self, text);
    break;
  case 'c':
    read_time(self, text);
    break;
  case 'X':
    ember_builder_get_profile(self->builder)->command =
        ember_builder_intern(self->builder, ember_text_trim(text));
    break;
  case '#':
    self->has_ended |= ember_text_has_prefix(text, " strings:");
    break;
  case 'v':
    return read_version(self, text, error);
  case 'x':
  case 'm':
    return ember_reader_fail(
        self->reader, error, EMBER_ERROR_UNSUPPORTED,
        _("it is a raw heaptrack recording, which has no names. Pass it through "
          "heaptrack_interpret, as heaptrack said when it finished."));
  default:
    /* The resident size, the machine, a suppression, and the mark of an attached process. */
    if ((letter == '\0' || strchr("RISA", letter) == NULL) &&
        (!ember_is_blank(letter) || ember_text_trim(text).length > 0))
      reject(self);
  }
  return TRUE;
}

/* Reads a blank and one to seven digits at once, where a loop would mispredict the end of each
 * number. Returns the byte after them, which the caller must check, or NULL. */
static inline const char *
scan_number(const char *at, guint64 *number)
{
  const guint64 ones = 0x0101010101010101U;
  guint64 word;

  memcpy(&word, at + 1, sizeof word);
  word = GUINT64_FROM_LE(word);

  /* Adding to seven bits carries into the eighth from a bound on. */
  const guint64 low = word & 0x7f * ones;
  const guint64 digits = (low + (0x80 - '0') * ones) & ~(low + (0x80 - '9' - 1) * ones);
  const guint64 letters = (low + (0x80 - 'a') * ones) & ~(low + (0x80 - 'f' - 1) * ones);
  const guint64 others = (~(digits | letters) | word) & 0x80 * ones;

  if (*at != ' ' || others == 0 || (others & 0x80) != 0)
    return NULL;

  const guint length = (guint) __builtin_ctzll(others) / 8;
  guint64 value =
      GUINT64_SWAP_LE_BE(((word & 0x0f * ones) + 9 * (letters >> 7 & ones)) << (64 - 8 * length));

  value = (value | value >> 4) & 0x00ff00ff00ff00ffU;
  value = (value | value >> 8) & 0x0000ffff0000ffffU;
  *number = (value | value >> 16) & 0xffffffffU;
  return at + 1 + length;
}

/* Nearly all lines are blocks, stacks and sites. If the one @at is such a line in its plainest
 * form, this consumes it and returns the next. */
static inline const char *
read_common_line(Heaptrack *self, const char *at)
{
  const gboolean has_two = *at == 't' || *at == 'a';
  guint64 first = 0;
  guint64 second = 0;
  const char *end = has_two || *at == '+' || *at == '-' ? scan_number(at + 1, &first) : NULL;

  if (end != NULL && has_two)
    end = scan_number(end, &second);
  if (end == NULL || *end != '\n')
    return NULL;
  ember_stream_skip_lines(self->reader->stream, (gsize) (end + 1 - at), 1);
  if (!has_two)
    add_block(self, *at, first);
  else if (*at == 't')
    add_stack(self, first, second);
  else
    add_site(self, first, second);
  return end + 1;
}

static gboolean
read_lines(Heaptrack *self, EmberText lines, GError **error)
{
  EmberStream *stream = self->reader->stream;

  /* The start of a number would name another site. */
  if (ember_stream_line_was_cut(stream) && lines.data[0] != '#') {
    ember_stream_skip_lines(stream, lines.length, 1);
    return TRUE;
  }
  for (const char *at = lines.data, *next; at < lines.data + lines.length; at = next) {
    if ((next = read_common_line(self, at)) != NULL)
      continue;
    next = (const char *) rawmemchr(at, '\n') + 1;
    ember_stream_skip_lines(stream, (gsize) (next - at), 1);
    if (*at != '\n' && !read_line(self, *at, ember_text_between(at + 1, next - 1), error))
      return FALSE;
  }
  self->reader->held = ember_heap_builder_get_size(self->heap) +
                       self->strings->len * sizeof(char *) + self->frames->len * sizeof(Frame) +
                       self->n_stacks * sizeof(Stack);
  return TRUE;
}

static gboolean
read_heaptrack(EmberReader *reader, GError **error)
{
  EmberBuilder *builder = reader->builder;
  g_auto(Heaptrack) self = {
    .reader = reader,
    .builder = builder,
    .heap = ember_heap_builder_new(builder, ember_builder_add_part(builder, EMBER_TEXT(""))),
    .strings = g_ptr_array_new(),
    .frames = g_array_new(FALSE, FALSE, sizeof(Frame)),
    .frame_ends = g_array_new(FALSE, TRUE, sizeof(guint32)),
    .stacks = g_new0(Stack, 1),
    .n_stacks = 1,
    .stacks_capacity = 1,
  };
  EmberText lines;

  /* Number 0 of each table means none. */
  g_ptr_array_add(self.strings, (gpointer) ember_builder_intern(builder, EMBER_TEXT("")));
  g_array_set_size(self.frame_ends, 1);
  ember_heap_builder_set_time(self.heap, 0);

  while ((lines = ember_stream_peek_lines(reader->stream)).length > 0) {
    if (!read_lines(&self, lines, error))
      return FALSE;
  }
  g_clear_pointer(&self.stacks, g_free);
  if (!self.has_ended)
    ember_reader_warn(reader, _("the recording is cut off, so all that was held here counts as "
                                "leaked"));
  ember_heap_builder_finish(self.heap);
  return TRUE;
}

/* "v RELEASE VERSION", and then the command, the program or the machine. */
static gboolean
sniff_heaptrack(EmberText head)
{
  EmberText line = ember_text_take_until(&head, '\n');
  guint64 release;

  if (!ember_text_has_prefix(line, "v "))
    return FALSE;
  line = ember_text_drop(line, 1);
  while (head.length > 0 && (head.data[0] == '\n' || ember_is_blank(head.data[0])))
    head = ember_text_drop(head, 1);
  return take_number(&line, &release) && release >= 0x10000 && head.length >= 2 &&
         head.data[0] != '\0' && strchr("XxIAsm", head.data[0]) != NULL &&
         g_ascii_isspace(head.data[1]);
}

const EmberFormat ember_format_heaptrack = {
  .id = "heaptrack",
  .title = "heaptrack",
  .recording_advice = N_("Build with -g and do not strip the program. heaptrack keeps only the "
                         "innermost 64 frames of a stack."),
  .sniff = sniff_heaptrack,
  .read = read_heaptrack,
};
