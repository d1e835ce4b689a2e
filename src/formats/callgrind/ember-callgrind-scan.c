/* Every line ends with a line break, so the parsers here move a pointer and need no end. */
#include "ember-callgrind-scan.h"

#include "ember-callgrind-plain.h"
#include "ember-id-table.h"
#include "ember-limits.h"
#include "ember-words.h"

/* So many digits cannot overflow. */
#define SAFE_DIGITS 18
/* A sum has room for every event, however short its lines are. Valgrind has fewer than this. */
#define MAX_SUMMED_EVENTS 32

typedef struct {
  EmberCallgrindBlock *block;
  EmberCallgrindColumns columns;
  gboolean keep_positions;
  guint32 line;
  /* The next cost line may belong to a call, so it must not join a sum. */
  gboolean after_call;
  /* The item that self costs are being added to, or EMBER_NONE. */
  guint32 sum;
  gboolean too_large;
  /* What plain lines have added to the sum. Their costs are too small to overflow in one block. */
  gint64 plain_sums[MAX_SUMMED_EVENTS + EMBER_PLAIN_MAX_WORDS];
} Scanner;

static inline gboolean
is_digit(char c)
{
  return (unsigned) (c - '0') < 10;
}

static inline gboolean
ends_word(char c)
{
  return c == '\n' || ember_is_blank(c);
}

static inline const char *
skip_blanks(const char *at)
{
  while (ember_is_blank(*at))
    at++;
  return at;
}

static inline const char *
find_line_end(const char *at)
{
  return *at == '\n' ? at : rawmemchr(at, '\n');
}

static inline EmberCallgrindItem *
add_item(Scanner *self, EmberCallgrindKind kind)
{
  EmberCallgrindBlock *block = self->block;
  EmberCallgrindItem *item;

  EMBER_RESERVE(block->items, block->n_items, block->item_capacity);
  item = &block->items[block->n_items++];
  item->kind = kind;
  item->line = self->line;
  return item;
}

/* Numbers. Each parser returns the place after what it read, or NULL if that was no number. */

static const char *
parse_long_number(Scanner *self, const char *at, guint base, guint64 *value)
{
  const char *start = at;

  *value = 0;
  for (; base == 16 ? g_ascii_isxdigit(*at) : is_digit(*at); at++) {
    const guint digit = is_digit(*at) ? *at - '0' : (*at | 0x20) - 'a' + 10;

    if (__builtin_mul_overflow(*value, base, value) ||
        __builtin_add_overflow(*value, digit, value)) {
      self->too_large = TRUE;
      return NULL;
    }
  }
  return at > start ? at : NULL;
}

static inline const char *
parse_number(Scanner *self, const char *start, guint64 *value)
{
  const char *at = start;
  guint64 number = 0;

  for (; is_digit(*at); at++)
    number = number * 10 + (guint64) (*at - '0');
  if (G_UNLIKELY((gsize) (at - start) - 1 >= SAFE_DIGITS))
    return parse_long_number(self, start, 10, value);
  if (G_UNLIKELY((*at | 0x20) == 'x') && at == start + 1 && number == 0)
    return parse_long_number(self, at + 1, 16, value);
  *value = number;
  return at;
}

static inline const char *
parse_count(Scanner *self, const char *at, gint64 *count)
{
  guint64 number;

  at = parse_number(self, at, &number);
  if (at == NULL)
    return NULL;
  if (G_UNLIKELY(number > G_MAXINT64)) {
    self->too_large = TRUE;
    return NULL;
  }
  *count = (gint64) number;
  return at;
}

/* Cachegrind may write "." for 0, and cg_diff and Xdebug 2 write negative costs. */
static inline const char *
parse_cost(Scanner *self, const char *at, gint64 *cost)
{
  if (G_LIKELY(is_digit(*at)))
    return parse_count(self, at, cost);
  *cost = 0;
  if (*at == '.')
    return at + 1;
  if (*at != '-')
    return NULL;
  at = parse_count(self, at + 1, cost);
  *cost = -*cost;
  return at;
}

static inline const char *
parse_subposition(Scanner *self, const char *at, guint64 *value, bool *is_relative)
{
  const char first = *at;
  guint64 range_end;

  *is_relative = !is_digit(first);
  *value = 0;
  if (first == '*')
    at++;
  else
    at = parse_number(self, at + (first == '+' || first == '-'), value);
  if (at == NULL)
    return NULL;
  if (first == '-')
    *value = 0 - *value;
  /* A range counts where it starts. */
  if (G_UNLIKELY(*at == '-' || *at == '+' || *at == ':'))
    at = parse_number(self, at + 1, &range_end);
  return at != NULL && ends_word(*at) ? at : NULL;
}

static inline void
set_subposition(const Scanner *self, EmberCallgrindStep *step, guint32 column, guint64 value,
                bool is_relative)
{
  if (column == self->columns.address_column) {
    step->address = value;
    step->address_is_relative = is_relative;
  } else if (column == self->columns.line_column) {
    step->line = value;
    step->line_is_relative = is_relative;
  }
}

static inline const char *
parse_step(Scanner *self, const char *at, EmberCallgrindStep *step)
{
  *step = (EmberCallgrindStep){ 0 };
  for (guint32 column = 0; column < self->columns.n_positions; column++) {
    guint64 value;
    bool is_relative;

    at = parse_subposition(self, skip_blanks(at), &value, &is_relative);
    if (at == NULL)
      return NULL;
    set_subposition(self, step, column, value, is_relative);
  }
  return at;
}

/* Cost lines */

/* Reads costs up to the end of the line, or until there is one for each event. */
static inline const char *
parse_costs(Scanner *self, const char *at, gint64 *costs, guint32 *length)
{
  guint32 column = 0;

  for (at = skip_blanks(at); *at != '\n' && column < self->columns.n_events; at = skip_blanks(at)) {
    at = parse_cost(self, at, &costs[column++]);
    if (at == NULL || !ends_word(*at))
      return NULL;
  }
  *length = column;
  return at;
}

static void
add_fault(Scanner *self, EmberCallgrindKind kind)
{
  add_item(self, self->too_large ? EMBER_CALLGRIND_TOO_LARGE : kind);
  self->too_large = FALSE;
}

static inline void
add_to_sum(Scanner *self, const gint64 *costs, guint32 length)
{
  gint64 *sums = self->block->costs + self->block->items[self->sum].costs.first;
  gboolean overflows = FALSE;

  for (guint32 column = 0; column < length; column++)
    overflows |= __builtin_add_overflow(sums[column], costs[column], &sums[column]);
  if (G_UNLIKELY(overflows))
    add_item(self, EMBER_CALLGRIND_TOO_LARGE);
}

static inline void
close_sum(Scanner *self)
{
  if (self->sum == EMBER_NONE)
    return;
  add_to_sum(self, self->plain_sums, self->columns.n_events);
  memset(self->plain_sums, 0, self->columns.n_events * sizeof(gint64));
  self->sum = EMBER_NONE;
}

/* Makes an item of the @length costs that were read into the free end of the block's array. */
static inline void
add_costs(Scanner *self, const EmberCallgrindStep *step, guint32 length)
{
  EmberCallgrindBlock *block = self->block;
  EmberCallgrindItem *item = add_item(self, EMBER_CALLGRIND_COSTS);

  if (!self->keep_positions && !self->after_call && self->columns.n_events <= MAX_SUMMED_EVENTS) {
    self->sum = block->n_items - 1;
    while (length < self->columns.n_events)
      block->costs[block->n_costs + length++] = 0;
  }
  item->costs.step = *step;
  item->costs.first = (guint32) block->n_costs;
  item->costs.length = length;
  block->n_costs += length;
}

/* This and the other scan_ functions return a place in their line, up to its line break. */
static const char *
scan_cost_line(Scanner *self, const char *start)
{
  EmberCallgrindBlock *block = self->block;
  EmberCallgrindStep step;
  guint32 length = 0;
  const char *at = parse_step(self, start, &step);

  EMBER_RESERVE(block->costs, block->n_costs + self->columns.n_events, block->cost_capacity);
  if (at != NULL)
    at = parse_costs(self, at, block->costs + block->n_costs, &length);

  if (at == NULL)
    add_fault(self, EMBER_CALLGRIND_BAD_COSTS);
  else if (self->sum != EMBER_NONE && !self->after_call)
    add_to_sum(self, block->costs + block->n_costs, length);
  else
    add_costs(self, &step, length);

  if (at != NULL && *at != '\n')
    add_fault(self, EMBER_CALLGRIND_EXTRA_COSTS);
  self->after_call = FALSE;
  return at != NULL ? at : start;
}

/* Leaves @line at its costs, or returns false if it is not plain. Always inlined, so that what a
 * caller does not use of @step is not computed. */
G_ALWAYS_INLINE static inline bool
begin_plain_line(Scanner *self, const char *at, EmberPlainLine *line, EmberCallgrindStep *step)
{
  guint32 column = 0;
  guint64 value;
  bool is_relative;

  *step = (EmberCallgrindStep){ 0 };
  if (at[1] == 'x' && self->columns.n_positions > 0) {
    at = parse_subposition(self, at, &value, &is_relative);
    if (at == NULL)
      return false;
    set_subposition(self, step, column++, value, is_relative);
  }
  if (!ember_plain_line_init(line, at))
    return false;
  for (; column < self->columns.n_positions; column++) {
    if (G_UNLIKELY(line->starts == 0))
      return false;
    ember_plain_line_take_position(line, &value, &is_relative);
    set_subposition(self, step, column, value, is_relative);
  }
  return ember_plain_line_is_sound(line);
}

static inline const char *
scan_summed_line(Scanner *self, const char *at)
{
  EmberPlainLine line;
  EmberCallgrindStep unused;
  guint32 column = 0;

  if (!begin_plain_line(self, at, &line, &unused))
    return scan_cost_line(self, at);
  while (line.starts != 0)
    self->plain_sums[column++] += (gint64) ember_plain_line_take_cost(&line);
  if (G_UNLIKELY(column > self->columns.n_events)) {
    memset(self->plain_sums + self->columns.n_events, 0, EMBER_PLAIN_MAX_WORDS * sizeof(gint64));
    add_fault(self, EMBER_CALLGRIND_EXTRA_COSTS);
  }
  return line.text + line.length;
}

static inline const char *
scan_single_line(Scanner *self, const char *at)
{
  EmberCallgrindBlock *block = self->block;
  EmberPlainLine line;
  EmberCallgrindStep step;
  guint32 length = 0;

  if (!begin_plain_line(self, at, &line, &step))
    return scan_cost_line(self, at);
  EMBER_RESERVE(block->costs, block->n_costs + self->columns.n_events + EMBER_PLAIN_MAX_WORDS,
                block->cost_capacity);
  for (gint64 *costs = block->costs + block->n_costs; line.starts != 0; length++)
    costs[length] = (gint64) ember_plain_line_take_cost(&line);
  if (G_UNLIKELY(length > self->columns.n_events))
    return scan_cost_line(self, at);
  add_costs(self, &step, length);
  self->after_call = FALSE;
  return line.text + line.length;
}

/* Lines with a key */

/* Valgrind writes "TAKEN/EXECUTED", and the format's specification "EXECUTED TAKEN". */
static const char *
parse_branch_counts(Scanner *self, const char *at, gint64 *taken, gint64 *executed)
{
  at = parse_count(self, at, taken);
  if (at == NULL)
    return NULL;
  if (*at == '/')
    return parse_count(self, at + 1, executed);
  *executed = *taken;
  return parse_count(self, skip_blanks(at), taken);
}

static const char *
scan_target(Scanner *self, EmberCallgrindKind kind, const char *start)
{
  EmberCallgrindItem *item;
  const char *at = skip_blanks(start);

  if (kind != EMBER_CALLGRIND_CALLS) {
    self->block->has_jumps = TRUE;
    if (!self->keep_positions)
      return start;
  }

  /* The item is made even if the line is bad, or the call's cost would pass for self cost. */
  self->after_call = TRUE;
  item = add_item(self, kind);
  memset(&item->target, 0, sizeof item->target);
  if (kind == EMBER_CALLGRIND_BRANCH)
    at = parse_branch_counts(self, at, &item->target.count, &item->target.executed);
  else
    at = parse_count(self, at, &item->target.count);
  if (at == NULL || !ends_word(*at)) {
    add_fault(self, EMBER_CALLGRIND_BAD_TARGET);
    return start;
  }

  /* Producers give too few positions here, or too many, and no cost depends on them. */
  if (self->keep_positions && parse_step(self, at, &item->target.step) == NULL)
    item->target.step = (EmberCallgrindStep){ 0 };
  self->too_large = FALSE;
  return at;
}

static const char *
scan_name(Scanner *self, EmberCallgrindKind kind, const char *at)
{
  EmberCallgrindName name = { 0 };
  const char *end;

  at = skip_blanks(at);
  if (at[0] == '(' && is_digit(at[1])) {
    const char *close = parse_number(self, at + 1, &name.id);

    self->too_large = FALSE;
    name.has_id = close != NULL && *close == ')';
    if (name.has_id)
      at = close + 1;
  }
  end = find_line_end(at);
  name.text = ember_text_trim(ember_text_between(at, end));
  if (name.text.length > 0)
    name.hash = ember_hash_text(name.text);
  add_item(self, kind)->name = name;
  if (kind == EMBER_CALLGRIND_FUNCTION)
    close_sum(self);
  return end;
}

static void
set_position_columns(EmberCallgrindColumns *columns, EmberText words)
{
  EmberText word;

  *columns = (EmberCallgrindColumns){ 0, EMBER_NONE, EMBER_NONE, columns->n_events };
  for (; (word = ember_text_take_word(&words)).length > 0; columns->n_positions++) {
    if (ember_text_is(word, "instr"))
      columns->address_column = columns->n_positions;
    else if (ember_text_is(word, "line"))
      columns->line_column = columns->n_positions;
  }
}

static const char *
scan_header(Scanner *self, EmberText key, const char *at)
{
  const char *end = find_line_end(at);
  EmberText value = ember_text_trim(ember_text_between(at, end));
  EmberCallgrindItem *item = add_item(self, EMBER_CALLGRIND_HEADER);

  item->header.key = key;
  item->header.value = value;
  close_sum(self);
  if (ember_text_is(key, "positions")) {
    set_position_columns(&self->columns, value);
  } else if (ember_text_is(key, "events")) {
    self->columns.n_events = 0;
    while (self->columns.n_events < EMBER_MAX_EVENTS && ember_text_take_word(&value).length > 0)
      self->columns.n_events++;
  }
  return end;
}

/* A key's letters as one number, so that a switch can tell them apart. */
#define KEY2(a, b) ((guint64) (a) << 8 | (b))
#define KEY3(a, b, c) (KEY2(a, b) << 8 | (c))
#define KEY4(a, b, c, d) (KEY3(a, b, c) << 8 | (d))
#define KEY5(a, b, c, d, e) (KEY4(a, b, c, d) << 8 | (e))
#define KEY6(a, b, c, d, e, f) (KEY5(a, b, c, d, e) << 8 | (f))

static const char *
scan_assignment(Scanner *self, guint64 key, const char *at)
{
  switch (key) {
  case KEY2('o', 'b'):
    return scan_name(self, EMBER_CALLGRIND_OBJECT, at);
  case KEY2('f', 'l'):
    return scan_name(self, EMBER_CALLGRIND_FILE, at);
  case KEY2('f', 'i'):
  case KEY2('f', 'e'):
    return scan_name(self, EMBER_CALLGRIND_INLINED_FILE, at);
  case KEY2('f', 'n'):
    return scan_name(self, EMBER_CALLGRIND_FUNCTION, at);
  case KEY3('c', 'o', 'b'):
    return scan_name(self, EMBER_CALLGRIND_CALL_OBJECT, at);
  case KEY3('c', 'f', 'i'):
  case KEY3('c', 'f', 'l'):
    return scan_name(self, EMBER_CALLGRIND_CALL_FILE, at);
  case KEY3('c', 'f', 'n'):
    return scan_name(self, EMBER_CALLGRIND_CALL_FUNCTION, at);
  case KEY4('f', 'r', 'f', 'n'):
    return scan_name(self, EMBER_CALLGRIND_CONTEXT_FUNCTION, at);
  case KEY3('j', 'f', 'i'):
    return scan_name(self, EMBER_CALLGRIND_JUMP_FILE, at);
  case KEY3('j', 'f', 'n'):
    return scan_name(self, EMBER_CALLGRIND_JUMP_FUNCTION, at);
  case KEY5('c', 'a', 'l', 'l', 's'):
  case KEY6('r', 'c', 'a', 'l', 'l', 's'):
    return scan_target(self, EMBER_CALLGRIND_CALLS, at);
  case KEY4('j', 'u', 'm', 'p'):
    return scan_target(self, EMBER_CALLGRIND_JUMP, at);
  case KEY4('j', 'c', 'n', 'd'):
    return scan_target(self, EMBER_CALLGRIND_BRANCH, at);
  default:
    return at;
  }
}

static const char *
scan_key_line(Scanner *self, const char *start)
{
  const char *at = start;
  guint64 key = 0;

  for (; g_ascii_isalnum(*at) || *at == '_' || *at == '-'; at++)
    key = key << 8 | (guchar) *at;
  if (at > start && *at == '=')
    return scan_assignment(self, key, at + 1);
  if (at > start && *at == ':')
    return scan_header(self, ember_text_between(start, at), at + 1);
  add_fault(self, EMBER_CALLGRIND_UNKNOWN_LINE);
  return at;
}

static inline const char *
scan_line(Scanner *self, const char *at)
{
  /* Digits, "*", "+" and "-" all lie in this range, and one test is easier to predict than four. */
  if (*at >= '*' && *at <= '9') {
    return self->sum != EMBER_NONE && !self->after_call ? scan_summed_line(self, at)
                                                        : scan_single_line(self, at);
  }
  at = skip_blanks(at);
  if (*at >= '*' && *at <= '9')
    return scan_cost_line(self, at);
  /* Xdebug draws a line of "=" above each run that it appends. */
  if (*at == '\n' || *at == '#' || *at == '=')
    return at;
  return scan_key_line(self, at);
}

void
ember_callgrind_scan(EmberCallgrindBlock *block, EmberCallgrindColumns *columns,
                     gboolean keep_positions)
{
  Scanner self = {
    .block = block,
    .columns = *columns,
    .keep_positions = keep_positions,
    .after_call = TRUE,
    .sum = EMBER_NONE,
  };

  block->n_items = 0;
  block->n_costs = 0;
  block->has_jumps = FALSE;
  for (const char *at = block->text; at < block->text + block->length; self.line++)
    at = find_line_end(scan_line(&self, at)) + 1;
  block->n_lines = self.line--;
  close_sum(&self);
  *columns = self.columns;
}

void
ember_callgrind_block_clear(EmberCallgrindBlock *block)
{
  g_free(block->text);
  g_free(block->items);
  g_free(block->costs);
}
