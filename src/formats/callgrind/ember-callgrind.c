/* Reads the Callgrind format and its dialects: Cachegrind, Xdebug, pyprof2calltree, yappi,
 * ruby-prof and pprof. The feed scans lines into items on several cores; this file takes them in
 * order, finds where parts begin and end, and reports damage. */
#include "ember-callgrind-body.h"
#include "ember-callgrind-feed.h"
#include "ember-decimal.h"
#include "ember-words.h"

#include <glib/gi18n.h>

/* In items: enough time for memory to answer. */
#define LOOKAHEAD 16

typedef struct {
  EmberReader *reader;
  EmberCallgrindHeader header;
  EmberCallgrindBody *body;
  gboolean keep_positions;
  gboolean in_part;
  gboolean part_is_whole; /* the line that its producer ends a part with has been seen */
  gboolean part_is_damaged;
  char *totals; /* the exact sums that the part states, or NULL */
  guint64 totals_line;
} Reading;

/* The key of the line that closes each part, for producers that always write one. Older Xdebug
 * puts it just inside the last function. */
static const char *
get_closing_key(const Reading *self)
{
  switch (self->header.producer) {
  case EMBER_CALLGRIND_BY_CALLGRIND:
    return "totals";
  case EMBER_CALLGRIND_BY_CACHEGRIND:
  case EMBER_CALLGRIND_BY_XDEBUG:
    return "summary";
  default:
    return NULL;
  }
}

static gboolean
awaits_closing_line(const Reading *self)
{
  return get_closing_key(self) != NULL && !self->part_is_whole;
}

static gboolean
begin_part(Reading *self, GError **error)
{
  if (self->in_part)
    return TRUE;
  if (self->header.column_names->len == 0)
    return ember_reader_fail(self->reader, error, EMBER_ERROR_MALFORMED,
                             _("costs come before any “events:” line that names them"));
  ember_callgrind_body_begin_part(self->body, ember_callgrind_header_add_part(&self->header));
  self->in_part = TRUE;
  return TRUE;
}

/* They show lines that were lost or changed. Zeros at their end may be left out. */
static void
check_totals(Reading *self)
{
  const GArray *events = self->header.column_events;
  const guint64 line = self->reader->line;
  EmberText totals = ember_text(self->totals);
  char stated_text[EMBER_DECIMAL_SIZE];
  char sum_text[EMBER_DECIMAL_SIZE];
  gint64 stated;

  for (guint column = 0;
       column < events->len && ember_decimal_parse(ember_text_take_word(&totals), 0, &stated);
       column++) {
    const gint64 sum =
        ember_callgrind_body_get_total(self->body, g_array_index(events, guint32, column));

    if (stated != sum) {
      self->reader->line = self->totals_line;
      ember_reader_warn(self->reader, _("the stated total is %s, but the costs add up to %s"),
                        ember_decimal_format(stated_text, stated, 0),
                        ember_decimal_format(sum_text, sum, 0));
      self->reader->line = line;
      return;
    }
  }
}

static void
end_part(Reading *self)
{
  if (ember_callgrind_body_drop_target(self->body))
    ember_reader_warn(self->reader, _("the profile is cut off in a call, which was skipped"));
  else if (awaits_closing_line(self))
    ember_reader_warn(self->reader,
                      _("the profile is cut off before its “%s:” line, so costs may be missing"),
                      get_closing_key(self));
  if (self->in_part)
    ember_callgrind_body_end_part(self->body);
  if (self->in_part && self->totals != NULL && !self->part_is_damaged)
    check_totals(self);
  g_clear_pointer(&self->totals, g_free);
  self->in_part = self->part_is_whole = self->part_is_damaged = FALSE;
}

/* Only in Cachegrind's files is "summary:" an exact sum too. */
static gboolean
states_totals(const Reading *self, EmberText key)
{
  return ember_text_is(key, "totals") || (ember_text_is(key, "summary") && self->in_part &&
                                          self->header.producer == EMBER_CALLGRIND_BY_CACHEGRIND);
}

static gboolean
read_closing_line(Reading *self, GError **error)
{
  self->part_is_whole = TRUE;
  /* A dump in which nothing ran is still a part. */
  return self->header.producer != EMBER_CALLGRIND_BY_CALLGRIND || begin_part(self, error);
}

static gboolean
read_header(Reading *self, EmberText key, EmberText value, GError **error)
{
  g_autoptr(GError) cause = NULL;

  /* Cachegrind writes no such line, so this file only began as its files do. */
  if (ember_text_is(key, "totals") && self->header.producer == EMBER_CALLGRIND_BY_CACHEGRIND)
    self->header.producer = EMBER_CALLGRIND_BY_OTHER;
  if (states_totals(self, key)) {
    g_free(self->totals);
    self->totals = g_strndup(value.data, value.length);
    self->totals_line = self->reader->line;
  }
  if (get_closing_key(self) != NULL && ember_text_is(key, get_closing_key(self)))
    return read_closing_line(self, error);
  if (self->in_part && ember_callgrind_header_starts_part(key)) {
    end_part(self);
    /* What follows may be another file, of a producer that is known only by its first lines. */
    self->header.n_lines = 0;
    self->header.opens_with_command = FALSE;
  }
  if (!ember_callgrind_header_read(&self->header, key, value, &cause))
    return ember_reader_fail(self->reader, error, cause->code, "%s", cause->message);
  return TRUE;
}

static gboolean
report_fault(Reading *self, EmberCallgrindKind kind, GError **error)
{
  self->part_is_damaged = TRUE;
  switch (kind) {
  case EMBER_CALLGRIND_TOO_LARGE:
    return ember_reader_fail(self->reader, error, EMBER_ERROR_OVERFLOW,
                             _("a number or a sum of costs is too large for 64 bits"));
  case EMBER_CALLGRIND_BAD_COSTS:
    ember_callgrind_body_drop_target(self->body);
    ember_reader_warn(self->reader, _("skipped a cost line that is not a position followed by "
                                      "whole numbers"));
    break;
  case EMBER_CALLGRIND_BAD_TARGET:
    ember_reader_warn(self->reader, _("the count of a call or jump is not a whole number"));
    break;
  case EMBER_CALLGRIND_EXTRA_COSTS:
    ember_reader_warn(self->reader, _("skipped the end of a line that has more costs than there "
                                      "are events"));
    break;
  default:
    self->reader->n_rejected_lines++;
    ember_reader_warn(self->reader, _("skipped a line that is not in the Callgrind format"));
  }
  return TRUE;
}

static inline gboolean
read_item(Reading *self, const EmberCallgrindBlock *block, const EmberCallgrindItem *item,
          GError **error)
{
  if (item->kind == EMBER_CALLGRIND_COSTS) {
    if (!self->in_part && !begin_part(self, error))
      return FALSE;
    ember_callgrind_body_read_costs(self->body, item, block->costs + item->costs.first);
  } else if (item->kind <= EMBER_CALLGRIND_JUMP_FUNCTION) {
    ember_callgrind_body_read_name(self->body, item);
  } else if (item->kind <= EMBER_CALLGRIND_BRANCH) {
    ember_callgrind_body_read_target(self->body, item);
    /* Cachegrind knows no calls, so a file that has them only began as its files do. */
    if (G_UNLIKELY(self->header.producer == EMBER_CALLGRIND_BY_CACHEGRIND))
      self->header.producer = EMBER_CALLGRIND_BY_OTHER;
  } else if (item->kind == EMBER_CALLGRIND_HEADER) {
    return read_header(self, item->header.key, item->header.value, error);
  } else {
    return report_fault(self, item->kind, error);
  }
  return TRUE;
}

/* yappi ends a sound file without a line break. Where a closing line is still due, though, such a
 * line was cut, and its last number may lack digits. */
static gboolean
is_cut_line(const Reading *self, const EmberCallgrindBlock *block)
{
  return block->unterminated && awaits_closing_line(self) && block->n_items > 0 &&
         block->items[0].kind != EMBER_CALLGRIND_HEADER;
}

/* Notes the features that the positions will bring. Where self costs come as a sum, its item has
 * the position of the first. */
static void
announce_positions(EmberProfile *profile, const EmberCallgrindBlock *block)
{
  const EmberFeatures both = EMBER_HAS_LINES | EMBER_HAS_ADDRESSES;

  profile->features |= EMBER_DEFERS_POSITIONS | (block->has_jumps ? EMBER_HAS_JUMPS : 0);
  for (guint32 at = 0; at < block->n_items && (profile->features & both) != both; at++) {
    const EmberCallgrindItem *item = &block->items[at];

    if (item->kind == EMBER_CALLGRIND_COSTS)
      profile->features |= (item->costs.step.line != 0 ? EMBER_HAS_LINES : 0) |
                           (item->costs.step.address != 0 ? EMBER_HAS_ADDRESSES : 0);
  }
}

static gboolean
read_blocks(Reading *self, GError **error)
{
  EmberReader *reader = self->reader;
  g_autoptr(EmberCallgrindFeed) feed = ember_callgrind_feed_new(reader, self->keep_positions);
  const EmberCallgrindBlock *block;
  guint64 n_lines = 0;

  while ((block = ember_callgrind_feed_next(feed)) != NULL) {
    const guint32 n_items = is_cut_line(self, block) ? 0 : block->n_items;

    for (guint32 at = 0; at < n_items; at++) {
      if (at + LOOKAHEAD < n_items && block->items[at + LOOKAHEAD].kind != EMBER_CALLGRIND_COSTS)
        ember_callgrind_body_expect(self->body, &block->items[at + LOOKAHEAD]);
      reader->line = n_lines + block->items[at].line + 1;
      if (!read_item(self, block, &block->items[at], error))
        return FALSE;
    }
    if (reader->may_defer_positions)
      announce_positions(ember_builder_get_profile(reader->builder), block);
    n_lines += block->n_lines;
    reader->line = n_lines;
    /* The feed reads far ahead, so the stream would notice a limit or a cancellation late. */
    if (!ember_stream_check(reader->stream))
      return TRUE;
  }
  return TRUE;
}

static gboolean
read_callgrind(EmberReader *reader, GError **error)
{
  Reading self = {
    .reader = reader,
    .keep_positions =
        ember_builder_keeps(reader->builder, EMBER_KEEP_POSITIONS) && !reader->may_defer_positions,
  };
  gboolean usable;

  ember_callgrind_header_init(&self.header, reader->builder);
  self.body = ember_callgrind_body_new(reader, &self.header, self.keep_positions);
  usable = read_blocks(&self, error);
  if (usable) {
    end_part(&self);
    ember_callgrind_header_finish(&self.header);
  }
  g_free(self.totals);
  ember_callgrind_body_free(self.body);
  ember_callgrind_header_clear(&self.header);
  return usable;
}

/* A long command line can push these keys far down. Folded stacks may begin with one too, as in
 * "events::run;poll 5". */
static gboolean
sniff_callgrind(EmberText head)
{
  static const char *const marks[] = { "# callgrind format", "events:", "creator:" };

  if (ember_text_breaks_at_cr(head))
    return FALSE;
  while (head.length > 0) {
    const EmberText line = ember_text_trim_start(ember_text_take_until(&head, '\n'));

    for (gsize at = 0; at < G_N_ELEMENTS(marks); at++) {
      if (ember_text_has_prefix(line, marks[at]) && !ember_text_contains(line, ";") &&
          !ember_text_contains(line, "::"))
        return TRUE;
    }
    /* A pprof file has a NUL before its first name, and a name may hold such a line. */
    if (memchr(line.data, '\0', line.length) != NULL)
      return FALSE;
  }
  return FALSE;
}

const EmberFormat ember_format_callgrind = {
  .id = "callgrind",
  .title = "Callgrind",
  .recording_advice = N_("Compile with -g and leave the program unstripped, then record with "
                         "“valgrind --tool=callgrind PROGRAM”."),
  .sniff = sniff_callgrind,
  .read = read_callgrind,
};
