/* Folded stacks: "root;caller;leaf COUNT" on each line, or "… BEFORE AFTER" on every line of a
 * differential file. */
#include "ember-limits.h"
#include "ember-memo.h"
#include "ember-reader.h"
#include "ember-stack-builder.h"
#include "ember-words.h"

#include <glib/gi18n.h>

#define SNIFFED_BYTES (64U << 10)
/* Numbered names come in families, so this many different ones on end are not numbered names. */
#define MANY_STACKS 8

/* A frame of the stack before: where its ";" is, and its node. */
typedef struct {
  guint32 end;
  guint32 node;
} Step;

/* A line that ends in two numbers. What it means is known only once a line does not, or the file
 * ends: "worker 3 17" may be a function named "worker 3". */
typedef struct {
  guint32 parent;
  guint32 hash;   /* of the line without its numbers */
  EmberText rest; /* the leaf and both numbers */
  guint64 line;
  guint64 offset;
} Undecided;

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  guint32 event;
  EmberMemo locations;

  /* Files are mostly sorted, so a stack shares most of its text with the one before. */
  GString *previous;
  Step *steps;
  guint32 n_steps;
  guint32 steps_capacity;

  GArray *undecided; /* NULL once the file is known not to be differential */
  GStringChunk *undecided_texts;
} Folded;

static gboolean
skip_digits(EmberText *text)
{
  const gsize length = text->length;

  while (text->length > 0 && g_ascii_isdigit(text->data[0]))
    *text = ember_text_drop(*text, 1);
  return text->length < length;
}

static gboolean
skip_one_of(EmberText *text, char first, char second)
{
  if (text->length == 0 || (text->data[0] != first && text->data[0] != second))
    return FALSE;
  *text = ember_text_drop(*text, 1);
  return TRUE;
}

/* Digits, with or without a fraction and an exponent. */
static gboolean
is_count(EmberText word)
{
  if (!skip_digits(&word))
    return FALSE;
  if (skip_one_of(&word, '.', '.'))
    skip_digits(&word);
  if (!skip_one_of(&word, 'e', 'E'))
    return word.length == 0;
  skip_one_of(&word, '+', '-');
  return ember_text_is_digits(word);
}

/* Takes the count off the end of @line, if it has one behind a blank. */
static gboolean
take_count(EmberText *line, EmberText *count)
{
  EmberText rest = *line;

  *count = ember_text_take_last_word(&rest);
  if (rest.length == 0 || !is_count(*count))
    return FALSE;
  *line = rest;
  return TRUE;
}

static guint
count_numbers(EmberText line)
{
  EmberText count;
  guint n_numbers = 0;

  while (n_numbers < 2 && take_count(&line, &count))
    n_numbers++;
  return n_numbers;
}

static gboolean
is_ignored(EmberText line)
{
  line = ember_text_trim(line);
  return line.length == 0 ||
         (line.data[0] == '#' && (line.length == 1 || ember_is_blank(line.data[1])));
}

static EmberFunctionFlags
take_mark(EmberText *name)
{
  static const struct {
    const char *suffix;
    EmberFunctionFlags flag;
  } marks[] = {
    { "_[k]", EMBER_FUNCTION_KERNEL },
    { "_[j]", EMBER_FUNCTION_JIT },
    { "_[i]", EMBER_FUNCTION_INLINED },
    { "_[w]", EMBER_FUNCTION_WAKER },
    /* async-profiler's marks for interpreted code, and for that of the first compiler. */
    { "_[0]", 0 },
    { "_[1]", EMBER_FUNCTION_JIT },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
    if (ember_text_strip_suffix(name, marks[i].suffix))
      return marks[i].flag;
  }
  return 0;
}

static guint32
add_frame(Folded *self, guint32 parent, EmberText name)
{
  if (G_UNLIKELY(self->reader->options->symbols.fold_inlined) && parent != EMBER_ROOT &&
      ember_text_has_suffix(name, "_[i]"))
    return parent;

  guint32 *location = ember_memo_lookup(&self->locations, name);

  if (G_UNLIKELY(*location == EMBER_NONE)) {
    EmberFunctionText function = { .name = name };

    function.flags = take_mark(&function.name);
    *location = ember_builder_add_location(self->builder,
                                           ember_builder_add_function(self->builder, &function));
  }
  return ember_builder_add_node(self->builder, parent, *location);
}

/* Takes all frames but the leaf off @line, and returns their node. */
static guint32
take_callers(Folded *self, EmberText *line)
{
  const gsize n_shared =
      ember_text_measure_shared(*line, (EmberText){ self->previous->str, self->previous->len });
  const char *end = line->data + line->length;
  guint32 node = EMBER_ROOT;
  const char *at = line->data;

  while (self->n_steps > 0 && self->steps[self->n_steps - 1].end >= n_shared)
    self->n_steps--;
  if (self->n_steps > 0) {
    node = self->steps[self->n_steps - 1].node;
    at += self->steps[self->n_steps - 1].end + 1;
  }
  for (const char *stop; (stop = memchr(at, ';', end - at)) != NULL; at = stop + 1) {
    if (!ember_builder_has_room(self->builder, self->n_steps, &ember_limit_depth))
      break;
    node = add_frame(self, node, ember_text_between(at, stop));
    EMBER_RESERVE(self->steps, self->n_steps, self->steps_capacity);
    self->steps[self->n_steps++] = (Step){ stop - line->data, node };
  }

  g_string_truncate(self->previous, n_shared);
  g_string_append_len(self->previous, line->data + n_shared, (gssize) (line->length - n_shared));
  *line = ember_text_between(at, end);
  return node;
}

static guint32
add_leaf(Folded *self, guint32 parent, EmberText name)
{
  name = ember_text_trim_end(name);
  return name.length > 0 ? add_frame(self, parent, name) : parent;
}

static gboolean
add_count(Folded *self, guint32 part, guint32 node, EmberText count, guint64 offset, GError **error)
{
  gint64 cost = 0;
  const EmberSample sample = {
    .part = part,
    .node = node,
    .costs = &cost,
    .n_costs = 1,
    .timed = self->reader->options->keep_order,
    .start = (gint64) offset,
  };

  if (!ember_builder_parse_cost(self->builder, self->event, count, &cost))
    return ember_reader_fail(self->reader, error, EMBER_ERROR_OVERFLOW,
                             _("the count is more than 64 bits can hold"));
  if (cost != 0)
    ember_builder_add_sample(self->builder, &sample);
  return TRUE;
}

/* Adds the lines that were held back, with @n_numbers counts each, to as many parts. */
static gboolean
decide(Folded *self, guint n_numbers, GError **error)
{
  g_autoptr(GArray) lines = g_steal_pointer(&self->undecided);

  for (guint i = 0; lines != NULL && i < lines->len; i++) {
    Undecided line = g_array_index(lines, Undecided, i);
    EmberText counts[2];
    guint32 node;

    for (guint part = n_numbers; part-- > 0;)
      counts[part] = ember_text_take_last_word(&line.rest);
    node = add_leaf(self, line.parent, line.rest);
    self->reader->line = line.line;
    for (guint part = 0; part < n_numbers; part++) {
      if (!add_count(self, part, node, counts[part], line.offset, error))
        return FALSE;
    }
  }
  self->reader->line = 0;
  self->reader->held = 0;
  return TRUE;
}

static void
hold_back(Folded *self, guint32 parent, const char *start, EmberText rest)
{
  EmberText stack = ember_text_between(start, rest.data + rest.length);

  ember_text_take_last_word(&stack);
  ember_text_take_last_word(&stack);

  const Undecided line = {
    .parent = parent,
    .hash = ember_hash_text(ember_text_trim_end(stack)),
    .rest = { g_string_chunk_insert_len(self->undecided_texts, rest.data, (gssize) rest.length),
              rest.length },
    .line = ember_stream_get_line_number(self->reader->stream),
    .offset = ember_stream_get_offset(self->reader->stream),
  };

  g_array_append_val(self->undecided, line);
  self->reader->held += sizeof line + rest.length;
}

static gboolean
read_line(Folded *self, EmberText line, GError **error)
{
  const guint n_numbers = count_numbers(line);
  const char *start = ember_text_trim_start(line).data;
  EmberText count;
  guint32 parent;

  if (n_numbers == 0) {
    self->reader->n_rejected_lines++;
    ember_reader_warn(self->reader, _("skipped a line that does not end in a count"));
    return TRUE;
  }
  line = ember_text_trim_start(line);
  parent = take_callers(self, &line);
  if (n_numbers == 2 && self->undecided != NULL) {
    hold_back(self, parent, start, line);
    return TRUE;
  }
  count = ember_text_take_last_word(&line);
  return decide(self, 1, error) && add_count(self, 0, add_leaf(self, parent, line), count,
                                             ember_stream_get_offset(self->reader->stream), error);
}

/* What speaks for and against a differential file, where every line ends in two numbers. */
typedef struct {
  gboolean repeats_stack;   /* a differential file lists each once, but "Thread 1" and "Thread 2"
                               repeat "Thread" */
  gboolean has_two_columns; /* a stack that is gone, or a fraction where a name would end */
  gboolean has_new_stack;
  gboolean has_caller;    /* a stack goes on in another line, without the number */
  gboolean has_functions; /* some name is not one that is known to take a number */
  double sums[2];
} Columns;

static gboolean
takes_number(EmberText name)
{
  static const char *const words[] = { "core", "cpu",    "goroutine", "pid",    "process",
                                       "rank", "thread", "tid",       "worker", NULL };
  const EmberText word = ember_text_take_last_word(&name);
  g_autofree char *lower = g_ascii_strdown(word.data, (gssize) word.length);

  return g_strv_contains(words, lower);
}

static gboolean
is_caller(const Folded *self, guint32 parent, EmberText name)
{
  const EmberProfile *profile = ember_builder_get_profile(self->builder);

  for (guint32 node = 1; node < profile->nodes.length; node++) {
    if (profile->nodes.nodes[node].parent == parent &&
        ember_text_is(name,
                      profile->functions[ember_profile_get_node_function(profile, node)].name))
      return TRUE;
  }
  return FALSE;
}

static Columns
survey_columns(const Folded *self)
{
  const GArray *lines = self->undecided;
  g_autofree guint64 *keys = g_new(guint64, lines->len);
  g_autoptr(GHashTable) stacks = g_hash_table_new(g_int64_hash, g_int64_equal);
  Columns columns = { 0 };

  for (guint i = 0; i < lines->len; i++) {
    Undecided line = g_array_index(lines, Undecided, i);
    /* The texts end in NUL. */
    const double after = g_ascii_strtod(ember_text_take_last_word(&line.rest).data, NULL);
    const EmberText before_text = ember_text_take_last_word(&line.rest);
    const double before = g_ascii_strtod(before_text.data, NULL);

    keys[i] = (guint64) line.parent << 32 | line.hash;
    columns.repeats_stack |= !g_hash_table_add(stacks, &keys[i]);
    columns.has_two_columns |= after == 0 || !ember_text_is_digits(before_text);
    columns.has_new_stack |= before == 0;
    if (lines->len < MANY_STACKS) {
      columns.has_caller |= is_caller(self, line.parent, ember_text_trim(line.rest));
      columns.has_functions |= !takes_number(ember_text_trim(line.rest));
    }
    columns.sums[0] += before;
    columns.sums[1] += after;
  }
  return columns;
}

static gboolean
finish_as_differential(Folded *self, GError **error)
{
  const guint32 after = ember_builder_add_part(self->builder, EMBER_TEXT("after"));
  EmberProfile *profile = ember_builder_get_profile(self->builder);

  profile->features |= EMBER_HAS_BASELINE;
  profile->parts[0].name = ember_builder_intern(self->builder, EMBER_TEXT("Before"));
  profile->parts[0].starts_inactive = TRUE;
  profile->parts[after].name = ember_builder_intern(self->builder, EMBER_TEXT("After"));
  profile->parts[after].run = 1;
  return decide(self, 2, error);
}

static gboolean
finish_undecided(Folded *self, GError **error)
{
  const Columns columns = survey_columns(self);

  if (columns.has_two_columns)
    return finish_as_differential(self, error);
  if (columns.repeats_stack)
    return decide(self, 1, error);
  if (self->undecided->len >= MANY_STACKS || columns.has_caller ||
      (columns.has_functions && (columns.has_new_stack || 4 * columns.sums[0] >= columns.sums[1])))
    return finish_as_differential(self, error);
  /* In doubt, no baseline is invented: the last counts are right in both readings. */
  if (columns.has_functions)
    ember_reader_advise(self->reader,
                        _("every line ends in two numbers, and the first was taken for a part of "
                          "the name. If it is the count before a change, add the line “x 0 0”."));
  return decide(self, 1, error);
}

static void
folded_clear(Folded *self)
{
  ember_memo_clear(&self->locations);
  g_string_free(self->previous, TRUE);
  g_free(self->steps);
  g_clear_pointer(&self->undecided, g_array_unref);
  g_string_chunk_free(self->undecided_texts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Folded, folded_clear)

static gboolean
read_folded(EmberReader *reader, GError **error)
{
  g_auto(Folded) self = {
    .reader = reader,
    .builder = reader->builder,
    .event = ember_builder_add_event(reader->builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES),
    .previous = g_string_new(NULL),
    /* A file is only ever split at a line with one number. */
    .undecided = reader->in_pieces ? NULL : g_array_new(FALSE, FALSE, sizeof(Undecided)),
    .undecided_texts = g_string_chunk_new(4096),
  };
  EmberText line;

  ember_builder_add_part(self.builder, EMBER_TEXT("all"));
  while (ember_stream_next_line(reader->stream, &line)) {
    if (!is_ignored(line) && !read_line(&self, line, error))
      return FALSE;
  }
  return self.undecided == NULL || self.undecided->len == 0 || finish_undecided(&self, error);
}

/* "{main}" and "[unknown]" are frames. */
static gboolean
starts_as_json(EmberText line)
{
  return ember_text_has_prefix(line, "{\"") || ember_text_has_prefix(line, "[{\"");
}

/* Such as "version: 1", which is how a file of another format looks if it is cut off early. */
static gboolean
is_key_and_number(EmberText line)
{
  ember_text_take_last_word(&line);
  return ember_text_has_suffix(ember_text_trim_end(line), ":");
}

/* Reports and logs have lines that end in a number too, but lay them out in columns. */
static gboolean
is_table_row(EmberText line)
{
  ember_text_take_last_word(&line);
  line = ember_text_trim(line);
  return ember_text_contains(line, "  ") || ember_text_contains(line, "\t") ||
         count_numbers(line) == 2;
}

static gboolean
sniff_folded(EmberText head)
{
  const gboolean is_whole = head.length < SNIFFED_BYTES;
  guint n_stacks = 0;
  guint n_names = 0; /* lines of one frame */
  guint n_rows = 0;  /* those of them that look like something else */
  guint n_bad = 0;

  if (ember_text_breaks_at_cr(head))
    return FALSE;
  while (head.length > 0) {
    const gsize n_left = head.length;
    const EmberText line = ember_text_take_until(&head, '\n');

    if (is_ignored(line))
      continue;
    /* A stack may be longer than all that there is to look at. */
    if (line.length == n_left && !is_whole) {
      if (n_stacks + n_names + n_bad == 0)
        return ember_text_contains(line, ";") && !starts_as_json(line) &&
               memchr(line.data, '\0', line.length) == NULL;
    } else if (count_numbers(line) == 0 || memchr(line.data, '\0', line.length) != NULL) {
      n_bad++;
    } else if (ember_text_contains(line, ";")) {
      n_stacks++;
    } else {
      n_names++;
      n_rows += is_key_and_number(line) || is_table_row(line);
    }
  }
  /* Semicolons are evidence enough to bear a few stray lines. Without them, little may be amiss. */
  if (n_stacks > 0 && n_stacks >= n_rows && 4 * n_stacks >= n_names)
    return n_bad <= n_stacks + n_names + 2;
  return n_names > 0 && 10 * n_bad <= n_stacks + n_names && 2 * n_rows < n_stacks + n_names;
}

static gssize
find_folded_split(EmberText window)
{
  const char *start = window.data;

  ember_text_take_until(&window, '\n');
  while (window.length > 0) {
    const EmberText line = ember_text_take_until(&window, '\n');

    if (window.length > 0 && !is_ignored(line) && count_numbers(line) == 1)
      return line.data - start;
  }
  return -1;
}

const EmberFormat ember_format_folded = {
  .id = "folded",
  .title = N_("Folded stacks"),
  .sniff = sniff_folded,
  .read = read_folded,
  .find_split = find_folded_split,
};
