#include "ember-listing.h"

#include "ember-call-site-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* A longer file is shown only around the function, so that any file opens at once. */
#define WHOLE_FILE_LINES 800U
#define CONTEXT_LINES 60U
/* Text views crawl on the single lines of minified scripts. */
#define MAX_LINE_BYTES 600U
#define MAX_ARROWS 400U
#define MAX_QUOTED_FILES 24U
#define HOT_SHARE 0.01
#define BYTES_COLUMNS 24U
/* Between these, the code's column is as wide as its widest instruction. */
#define MIN_CODE_COLUMNS 30U
#define MAX_CODE_COLUMNS 46U
/* A jump's note is in a smaller, proportional font. */
#define COLUMNS_PER_NOTE_CHARACTER 0.8
#define NOTE_MARGIN_COLUMNS 4U

static EmberListing *
create(const EmberAnnotation *annotation)
{
  EmberListing *self = g_new0(EmberListing, 1);

  self->annotation = ember_annotation_ref(annotation);
  self->factor = 1;
  self->calls_factor = 1;
  self->unplaced_row = EMBER_NONE;
  self->text = g_string_new(NULL);
  self->rows = g_array_new(FALSE, FALSE, sizeof(EmberListingRow));
  self->arrows = g_array_new(FALSE, FALSE, sizeof(EmberListingArrow));
  self->hot = g_array_new(FALSE, FALSE, sizeof(EmberPosition));
  return self;
}

void
ember_listing_free(EmberListing *self)
{
  ember_annotation_unref((EmberAnnotation *) self->annotation);
  g_clear_pointer(&self->disassembly, ember_disassembly_unref);
  ember_source_file_free(self->source);
  g_string_free(self->text, TRUE);
  g_array_unref(self->rows);
  g_array_unref(self->arrows);
  g_array_unref(self->hot);
  if (self->second != NULL)
    ember_annotation_unref((EmberAnnotation *) self->second);
  if (self->base != NULL)
    ember_snapshot_unref((EmberSnapshot *) self->base);
  g_free(self);
}

static EmberListingRow *
get_row(EmberListing *self, guint32 row)
{
  return &g_array_index(self->rows, EmberListingRow, row);
}

static EmberListingRow *
begin_row(EmberListing *self, EmberPosition position, const EmberAnnotationEntry *entry)
{
  const EmberListingRow row = { .position = position, .entry = entry, .remark_start = G_MAXUINT16 };

  if (self->rows->len > 0)
    g_string_append_c(self->text, '\n');
  g_array_append_val(self->rows, row);
  return get_row(self, self->rows->len - 1);
}

static void
add_remark(EmberListing *self, const EmberAnnotationEntry *entry, const char *text)
{
  begin_row(self, (EmberPosition){ self->file }, entry)->remark_start = 0;
  g_string_append(self->text, text);
  if (entry != NULL)
    self->unplaced_row = self->rows->len - 1;
}

/* Appends no more than a row can hold, and nothing that would start another. */
static void
append_text(GString *out, EmberText text)
{
  const char *end;

  g_utf8_validate_len(text.data, MIN(text.length, MAX_LINE_BYTES), &end);
  for (const char *at = text.data; at < end; at = g_utf8_next_char(at)) {
    const gunichar character = g_utf8_get_char(at);
    const gboolean breaks = character == '\n' || character == '\r' || character == 0x2029;

    g_string_append_unichar(out, breaks ? ' ' : character);
  }
  if (text.length > MAX_LINE_BYTES)
    g_string_append(out, "…");
}

static guint64
get_number(const EmberListing *self, const EmberPosition *position)
{
  return self->disassembly != NULL ? position->address : position->line;
}

guint32
ember_listing_find(const EmberListing *self, const EmberPosition *position)
{
  const guint64 wanted = get_number(self, position);
  guint32 low = 0;
  guint32 high = self->rows->len;

  if (self->disassembly == NULL && position->file != self->file)
    return EMBER_NONE;
  if (wanted == 0)
    return self->unplaced_row;
  while (low < high) {
    guint32 middle = low + (high - low) / 2;
    guint64 number = get_number(self, &ember_listing_get_row(self, middle)->position);

    if (number == wanted)
      return middle;
    /* A gap has no number, and comes after the row before it. */
    if (number == 0 && middle > 0)
      number = get_number(self, &ember_listing_get_row(self, middle - 1)->position);
    if (number < wanted)
      low = middle + 1;
    else
      high = middle;
  }
  return EMBER_NONE;
}

static int
compare_weights(gconstpointer first, gconstpointer second)
{
  return EMBER_COMPARE(((const EmberListingArrow *) second)->weight,
                       ((const EmberListingArrow *) first)->weight);
}

static guint32
get_span(const EmberListingArrow *arrow)
{
  return MAX(arrow->from, arrow->to) - MIN(arrow->from, arrow->to);
}

/* Gives each arrow in turn the innermost free lane. Returns how many got none. */
static guint
fill_lanes(EmberListingArrow *arrows, guint n_arrows, guint n_rows)
{
  g_autofree guint8 *taken = g_new0(guint8, n_rows);
  guint n_left_out = 0;

  for (guint i = 0; i < n_arrows; i++) {
    EmberListingArrow *arrow = &arrows[i];
    const guint32 top = MIN(arrow->from, arrow->to);
    guint busy = 0;

    for (guint32 row = top; row <= top + get_span(arrow); row++)
      busy |= taken[row];
    arrow->lane = g_bit_nth_lsf(~busy, -1);
    n_left_out += arrow->lane == EMBER_LISTING_LANES;
    for (guint32 row = top; arrow->lane < EMBER_LISTING_LANES && row <= top + get_span(arrow);
         row++)
      taken[row] |= 1U << arrow->lane;
  }
  return n_left_out;
}

/* Those with a lane first, and of them the shortest. */
static int
compare_nesting(gconstpointer a, gconstpointer b)
{
  const EmberListingArrow *first = a;
  const EmberListingArrow *second = b;

  if ((first->lane == EMBER_LISTING_LANES) != (second->lane == EMBER_LISTING_LANES))
    return EMBER_COMPARE(first->lane, second->lane);
  return EMBER_COMPARE(get_span(first), get_span(second));
}

/* The most taken jumps get lanes. Short ones then move inwards, so that loops nest as they do in
 * the code, unless one of them would then have no lane. */
static void
assign_lanes(EmberListing *self)
{
  g_autoptr(GArray) nested = NULL;
  guint n_drawn;

  g_array_sort(self->arrows, compare_weights);
  g_array_set_size(self->arrows, MIN(self->arrows->len, MAX_ARROWS));
  n_drawn = self->arrows->len - fill_lanes((EmberListingArrow *) self->arrows->data,
                                           self->arrows->len, self->rows->len);
  nested = g_array_copy(self->arrows);
  g_array_sort(nested, compare_nesting);
  if (fill_lanes((EmberListingArrow *) nested->data, n_drawn, self->rows->len) == 0) {
    g_array_unref(self->arrows);
    self->arrows = g_steal_pointer(&nested);
  }
  for (guint i = 0; i < self->arrows->len; i++)
    self->n_lanes = MAX(self->n_lanes, g_array_index(self->arrows, EmberListingArrow, i).lane + 1);
}

/* A jump's entry is in the annotation, or in the disassembly if there is one. */
static void
add_jumps(EmberListing *self, const EmberJump *jumps, guint32 n_jumps)
{
  gint64 most = 1;

  for (guint32 id = 0; id < n_jumps; id++)
    most = MAX(most, jumps[id].taken);
  for (guint32 id = 0; id < n_jumps; id++) {
    const EmberJump *jump = &jumps[id];
    const EmberAnnotationEntry *entry = self->disassembly != NULL
                                            ? &self->disassembly->instructions[jump->entry].entry
                                            : &self->annotation->entries[jump->entry];
    const EmberListingArrow arrow = {
      .from = ember_listing_find(self, &entry->position),
      .to = ember_listing_find(self, &jump->target),
      .weight = MAX(jump->taken, 0) / (double) most,
    };

    if (arrow.from != EMBER_NONE && get_row(self, arrow.from)->n_jumps++ == 0)
      get_row(self, arrow.from)->jumps = jump;
    if (arrow.from != EMBER_NONE && arrow.to != EMBER_NONE && arrow.from != arrow.to)
      g_array_append_val(self->arrows, arrow);
  }
  assign_lanes(self);
}

static int
compare_heat(gconstpointer first, gconstpointer second)
{
  return EMBER_COMPARE(fabs((double) (*(const EmberAnnotationEntry *const *) second)->inclusive),
                       fabs((double) (*(const EmberAnnotationEntry *const *) first)->inclusive));
}

static void
list_hot_places(EmberListing *self, GPtrArray *entries)
{
  const EmberAnnotation *annotation = self->annotation;
  const double whole = fabs((double) annotation->snapshot->costs[annotation->function].inclusive);

  g_ptr_array_sort(entries, compare_heat);
  for (guint i = 0; i < entries->len; i++) {
    const EmberAnnotationEntry *entry = g_ptr_array_index(entries, i);

    if (self->hot->len > 0 && fabs((double) entry->inclusive) < HOT_SHARE * whole)
      break;
    if (get_number(self, &entry->position) != 0)
      g_array_append_val(self->hot, entry->position);
  }
}

static void
add_line(EmberListing *self, guint32 line)
{
  const EmberPosition position = { self->file, line };

  begin_row(self, position, ember_annotation_find(self->annotation, &position));
  append_text(self->text, ember_source_file_get_line(self->source, line));
}

/* Adds the lines around @line that are not there yet. @last is the last one that is. */
static void
add_lines_around(EmberListing *self, guint32 line, guint32 *last)
{
  const guint32 length = self->source != NULL ? self->source->n_lines : 0;
  const guint32 context = line > length ? 0 : length <= WHOLE_FILE_LINES ? length : CONTEXT_LINES;
  const guint32 from = line > context ? line - context : 1;
  const guint32 to = line > length ? line : MIN(line + context, length);

  if (to <= *last)
    return;
  if (from - 1 > *last && self->source != NULL)
    add_remark(self, NULL, "⋮");
  for (*last = MAX(*last, from - 1); *last < to;)
    add_line(self, ++*last);
}

EmberListing *
ember_listing_new_for_source(const EmberAnnotation *annotation, const char *file,
                             EmberSourceFile *source)
{
  const EmberFunctionInfo *function =
      &annotation->snapshot->profile->functions[annotation->function];
  EmberListing *self = create(annotation);
  g_autoptr(GPtrArray) entries = g_ptr_array_new();
  /* If no cost has a line, all of it is shown beside the function's first line. */
  const gboolean is_whole = source != NULL && !ember_annotation_has_detail(annotation) &&
                            file == function->file && function->line != 0 &&
                            function->line <= source->n_lines;
  guint32 last = 0;

  self->file = file;
  self->source = source;
  for (guint32 id = 0; id < annotation->n_entries; id++) {
    const EmberAnnotationEntry *entry = &annotation->entries[id];

    g_ptr_array_add(entries, (gpointer) entry);
    if (entry->position.file != file)
      continue;
    if (is_whole) {
      add_lines_around(self, function->line, &last);
      self->unplaced_row = ember_listing_find(self, &(EmberPosition){ file, function->line });
      get_row(self, self->unplaced_row)->entry = entry;
    } else if (entry->position.line == 0) {
      add_remark(self, entry, _("(no line recorded)"));
    } else {
      add_lines_around(self, entry->position.line, &last);
    }
  }
  if (last == 0 && source != NULL)
    add_lines_around(self, CLAMP(function->line, 1, MAX(source->n_lines, 1)), &last);
  if (source != NULL && last < source->n_lines)
    add_remark(self, NULL, "⋮");

  add_jumps(self, annotation->jumps, annotation->n_jumps);
  list_hot_places(self, entries);
  return self;
}

typedef struct {
  const EmberFileFinder *finder;
  GHashTable *sources; /* by path in the profile; NULL for one that was not read */
  guint bytes_columns;
  guint code_columns;
  guint note_columns;   /* for the longest note of a jump */
  EmberPosition quoted; /* the last source position that was shown */
} CodeWriter;

static EmberText
quote_line(CodeWriter *writer, const EmberPosition *position)
{
  EmberText line;

  if (writer->finder != NULL && !g_hash_table_contains(writer->sources, position->file) &&
      g_hash_table_size(writer->sources) < MAX_QUOTED_FILES) {
    g_hash_table_insert(writer->sources, (gpointer) position->file,
                        ember_source_file_load(writer->finder, position->file, NULL));
  }
  line = ember_source_file_get_line(g_hash_table_lookup(writer->sources, position->file),
                                    position->line);
  while (line.length > 0 && g_ascii_isspace(*line.data))
    line = (EmberText){ line.data + 1, line.length - 1 };
  return line;
}

/* Leaves out "<function+0x16>" where an arrow, or the call under the row, says more. */
static EmberText
get_code(const EmberInstruction *instruction, gboolean jumps)
{
  const char *label = strstr(instruction->text, " <");
  const gboolean is_inner = label != NULL && strstr(label, "+0x") != NULL;

  if (label != NULL &&
      (jumps || instruction->entry.n_calls > 0 || (is_inner && instruction->text[0] == 'j')))
    return ember_text_between(instruction->text, label);
  return ember_text(instruction->text);
}

static guint16
pad_row(GString *text, gsize start, guint columns)
{
  glong length = g_utf8_strlen(text->str + start, -1);

  for (; length < columns; length++)
    g_string_append_c(text, ' ');
  return (guint16) length;
}

static void
add_instruction(EmberListing *self, CodeWriter *writer, const EmberInstruction *instruction,
                gboolean jumps)
{
  const EmberAnnotationEntry *entry = &instruction->entry;
  const gboolean ran = entry->self != 0 || entry->inclusive != 0 || entry->n_calls > 0 || jumps;
  EmberListingRow *row = begin_row(self, entry->position, ran ? entry : NULL);
  const gsize start = self->text->len;
  g_autofree char *file_name = NULL;

  if (writer->bytes_columns > 0) {
    append_text(self->text, ember_text(instruction->bytes));
    g_string_append_c(self->text, ' ');
  }
  row->name_start = pad_row(self->text, start, writer->bytes_columns);
  append_text(self->text, get_code(instruction, jumps));
  row->code_end = pad_row(self->text, start, 0);
  row->name_end = MIN(row->name_start + strcspn(instruction->text, " "), row->code_end);

  if (entry->position.line == 0 ||
      (entry->position.line == writer->quoted.line && entry->position.file == writer->quoted.file))
    return;
  writer->quoted = entry->position;
  file_name = g_path_get_basename(entry->position.file);
  row->remark_start = pad_row(self->text, start,
                              MAX(writer->bytes_columns + writer->code_columns,
                                  row->code_end + (jumps ? writer->note_columns : 2)));
  append_text(self->text, ember_text(file_name));
  g_string_append_printf(self->text, ":%u  ", entry->position.line);
  append_text(self->text, quote_line(writer, &entry->position));
}

EmberListing *
ember_listing_new_for_code(const EmberDisassembly *disassembly, const EmberFileFinder *finder,
                           gboolean with_bytes)
{
  EmberListing *self = create(disassembly->annotation);
  g_autoptr(GPtrArray) entries = g_ptr_array_new();
  g_autoptr(GHashTable) sources =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify) ember_source_file_free);
  g_autofree guint8 *jumps = g_new0(guint8, disassembly->n_instructions);
  const gboolean has_code = disassembly->path != NULL;
  CodeWriter writer = { finder, sources, with_bytes && has_code ? BYTES_COLUMNS : 0,
                        has_code ? MIN_CODE_COLUMNS : 0 };

  self->disassembly = ember_disassembly_ref(disassembly);
  for (guint32 id = 0; id < disassembly->n_jumps; id++) {
    g_autofree char *note = ember_jump_describe_counts(&disassembly->jumps[id]);
    const guint columns =
        (guint) ceil(COLUMNS_PER_NOTE_CHARACTER * (double) g_utf8_strlen(note, -1));

    jumps[disassembly->jumps[id].entry] = TRUE;
    writer.note_columns = MAX(writer.note_columns, NOTE_MARGIN_COLUMNS + columns);
  }
  for (guint32 id = 0; id < disassembly->n_instructions; id++) {
    const gsize length = get_code(&disassembly->instructions[id], jumps[id]).length +
                         (jumps[id] ? writer.note_columns : 2);

    writer.code_columns = MAX(writer.code_columns, MIN(length, MAX_CODE_COLUMNS));
  }

  for (guint32 id = 0; id < disassembly->n_instructions; id++) {
    const EmberInstruction *instruction = &disassembly->instructions[id];

    if (id > 0 && instruction[-1].size > 0 &&
        instruction[-1].entry.position.address + instruction[-1].size !=
            instruction->entry.position.address)
      add_remark(self, NULL, "⋮");
    if (instruction->entry.position.address == 0)
      add_remark(self, &instruction->entry, _("(no address recorded)"));
    else
      add_instruction(self, &writer, instruction, jumps[id]);
    if (instruction->entry.inclusive != 0)
      g_ptr_array_add(entries, (gpointer) &instruction->entry);
  }
  add_jumps(self, disassembly->jumps, disassembly->n_jumps);
  list_hot_places(self, entries);
  return self;
}

static gint64
multiply(gint64 cost, double factor)
{
  return factor == 1 ? cost : llround(CLAMP(cost * factor, -9e18, 9e18));
}

gint64
ember_listing_scale(const EmberListing *self, gint64 cost)
{
  return multiply(cost, self->factor);
}

gint64
ember_listing_get_change(const EmberListing *self, const EmberListingRow *row)
{
  gint64 change;

  if (__builtin_sub_overflow(row->entry != NULL ? ember_listing_scale(self, row->entry->inclusive)
                                                : 0,
                             row->base, &change))
    return row->base < 0 ? G_MAXINT64 : -G_MAXINT64;
  return change;
}

void
ember_listing_add_second(EmberListing *self, const EmberAnnotation *second)
{
  self->second = ember_annotation_ref(second);
  for (guint32 id = 0; id < second->n_entries; id++) {
    const EmberAnnotationEntry *entry = &second->entries[id];
    const EmberPosition position = self->disassembly != NULL
                                       ? ember_disassembly_locate(self->disassembly, entry)
                                       : entry->position;
    const guint32 row = ember_listing_find(self, &position);

    /* An address that is in no instruction does not belong in the row of unplaced costs. */
    if (row != EMBER_NONE &&
        (get_number(self, &position) != 0 || get_number(self, &entry->position) == 0))
      get_row(self, row)->second = entry;
  }
}

void
ember_listing_add_base(EmberListing *self, const EmberAnnotation *base, const char *file,
                       const EmberComparison *comparison)
{
  const double factor = comparison->sides[EMBER_SIDE_BASE].sum_factor;

  self->base = ember_snapshot_ref(base->snapshot);
  for (guint32 id = 0; id < base->n_entries; id++) {
    const EmberAnnotationEntry *entry = &base->entries[id];
    const guint32 row =
        ember_listing_find(self, &(EmberPosition){ self->file, entry->position.line });

    if (row != EMBER_NONE && entry->position.file == file)
      get_row(self, row)->base = multiply(entry->inclusive, factor);
  }
  for (guint32 id = 0; id < self->rows->len; id++) {
    EmberListingRow *row = get_row(self, id);
    const gint64 delta = ember_listing_get_change(self, row);

    if (delta == 0)
      continue;

    const EmberChange change =
        ember_comparison_test_share(comparison, base->function, EMBER_MEASURE_INCLUSIVE,
                                    (double) row->base, (double) row->base + (double) delta);

    row->is_noise = ember_comparison_dims(comparison, &change);
  }
}
