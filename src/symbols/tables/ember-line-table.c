/* Section 6.2 of the DWARF 5 standard describes the header and the program. */
#include "ember-line-table.h"

#include "ember-cursor.h"

#include <dwarf.h>

#define LONG_FORMAT 0xffffffffU

/* A file or a folder. */
typedef struct {
  const char *name;
  guint64 folder;
  char *path; /* made when it is asked for */
} Entry;

typedef struct {
  guint64 address;
  guint32 file;
  guint32 line;
} Row;

/* The rows of one stretch of code, by address. */
typedef struct {
  guint32 first;
  guint32 end;
} Sequence;

struct _EmberLineTable {
  EmberLineSections sections;
  const char *unit_folder;
  guint offset_size;
  guint8 instruction_size;
  gint8 line_base;
  guint8 line_range;
  EmberText operand_counts; /* of the standard opcodes, from 1 */
  GArray *folders;
  GArray *files;
  EmberText program;

  GArray *rows; /* NULL until the first lookup */
  GArray *sequences;
  EmberIntervals ranges; /* of the sequences */
};

static const char *
read_string_at(EmberText section, guint64 offset)
{
  EmberCursor cursor = ember_cursor_at(section, offset);

  return ember_cursor_read_string(&cursor);
}

/* Returns a number, or sets @string. */
static guint64
read_form(const EmberLineTable *self, EmberCursor *header, guint64 form, const char **string)
{
  switch (form) {
  case DW_FORM_string:
    *string = ember_cursor_read_string(header);
    return 0;
  case DW_FORM_line_strp:
  case DW_FORM_strp:
    *string = read_string_at(form == DW_FORM_strp ? self->sections.str : self->sections.line_str,
                             ember_cursor_read(header, self->offset_size));
    return 0;
  case DW_FORM_udata:
    return ember_cursor_read_leb128(header, FALSE);
  case DW_FORM_data1:
    return ember_cursor_read(header, 1);
  case DW_FORM_data2:
    return ember_cursor_read(header, 2);
  case DW_FORM_data4:
    return ember_cursor_read(header, 4);
  case DW_FORM_data8:
    return ember_cursor_read(header, 8);
  case DW_FORM_data16:
    return ember_cursor_read(header, 16);
  case DW_FORM_block:
    return ember_cursor_read(header, ember_cursor_read_leb128(header, FALSE));
  default:
    *header = (EmberCursor){ .failed = TRUE };
    return 0;
  }
}

/* Since version 5 a list begins with the kinds and forms of its entries' fields. */
static void
read_described_entries(const EmberLineTable *self, EmberCursor *header, GArray *entries)
{
  const guint64 n_fields = ember_cursor_read(header, 1);
  const EmberCursor layout = *header;

  for (guint64 i = 0; i < 2 * n_fields; i++)
    ember_cursor_read_leb128(header, FALSE);
  for (guint64 n_left = ember_cursor_read_leb128(header, FALSE); n_left > 0 && n_fields > 0;
       n_left--) {
    EmberCursor fields = layout;
    Entry entry = { "" };

    for (guint64 i = 0; i < n_fields; i++) {
      const guint64 kind = ember_cursor_read_leb128(&fields, FALSE);
      const char *string = "";
      const guint64 number =
          read_form(self, header, ember_cursor_read_leb128(&fields, FALSE), &string);

      if (kind == DW_LNCT_path)
        entry.name = string;
      else if (kind == DW_LNCT_directory_index)
        entry.folder = number;
    }
    if (header->failed)
      break;
    g_array_append_val(entries, entry);
  }
}

/* Before version 5 the lists count from 1, and folder 0 is the unit's. */
static void
read_plain_entries(EmberLineTable *self, EmberCursor *header)
{
  const char *name;

  g_array_append_vals(self->folders, &(Entry){ self->unit_folder }, 1);
  g_array_append_vals(self->files, &(Entry){ "" }, 1);
  while (*(name = ember_cursor_read_string(header)) != '\0')
    g_array_append_vals(self->folders, &(Entry){ name }, 1);
  while (*(name = ember_cursor_read_string(header)) != '\0') {
    const Entry entry = { name, ember_cursor_read_leb128(header, FALSE) };

    g_array_append_val(self->files, entry);
    ember_cursor_read_leb128(header, FALSE); /* its time */
    ember_cursor_read_leb128(header, FALSE); /* its size */
  }
}

static void
read_header(EmberLineTable *self, EmberCursor section)
{
  guint64 length = ember_cursor_read(&section, 4);

  self->offset_size = length == LONG_FORMAT ? 8 : 4;
  if (length == LONG_FORMAT)
    length = ember_cursor_read(&section, 8);

  EmberCursor unit = { ember_cursor_take(&section, length) };
  const guint64 version = ember_cursor_read(&unit, 2);

  if (version < 2 || version > 5)
    return;
  ember_cursor_take(&unit, version >= 5 ? 2 : 0); /* the sizes of addresses and segments */

  EmberCursor header = { ember_cursor_take(&unit, ember_cursor_read(&unit, self->offset_size)) };

  self->instruction_size = ember_cursor_read(&header, 1);
  ember_cursor_take(&header, version >= 4 ? 2 : 1); /* on long instruction words and statements */
  self->line_base = (gint8) ember_cursor_read(&header, 1);
  self->line_range = ember_cursor_read(&header, 1);
  self->operand_counts = ember_cursor_take(&header, ember_cursor_read(&header, 1) - 1);
  if (!header.failed && self->line_range != 0)
    self->program = unit.rest;
  if (version >= 5) {
    read_described_entries(self, &header, self->folders);
    read_described_entries(self, &header, self->files);
  } else {
    read_plain_entries(self, &header);
  }
}

static void
clear_entry(gpointer entry)
{
  g_free(((Entry *) entry)->path);
}

EmberLineTable *
ember_line_table_new(const EmberLineSections *sections, guint64 offset, const char *folder)
{
  EmberLineTable *self = g_new0(EmberLineTable, 1);

  self->sections = *sections;
  self->unit_folder = folder != NULL ? folder : "";
  self->folders = g_array_new(FALSE, FALSE, sizeof(Entry));
  self->files = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_array_set_clear_func(self->files, clear_entry);
  read_header(self, ember_cursor_at(sections->line, offset));
  return self;
}

void
ember_line_table_free(EmberLineTable *self)
{
  g_array_unref(self->folders);
  g_array_unref(self->files);
  g_clear_pointer(&self->rows, g_array_unref);
  g_clear_pointer(&self->sequences, g_array_unref);
  ember_intervals_clear(&self->ranges);
  g_free(self);
}

/* Units spell one header's path in different ways, and it must come out as one file. */
static char *
make_path(const EmberLineTable *self, const Entry *file)
{
  const char *folder = file->name[0] != '/' && file->folder < self->folders->len
                           ? g_array_index(self->folders, Entry, file->folder).name
                           : "";
  const char *above =
      file->name[0] != '/' && folder[0] != '/' && file->folder != 0 ? self->unit_folder : "";
  g_autofree char *joined = g_build_filename(above, folder, file->name, NULL);
  g_autofree char *path = g_canonicalize_filename(joined, "/");

  return g_strdup(joined[0] == '/' ? path : path + 1);
}

const char *
ember_line_table_get_file(EmberLineTable *self, guint64 index)
{
  Entry *file = index < self->files->len ? &g_array_index(self->files, Entry, index) : NULL;

  if (file == NULL || file->name[0] == '\0')
    return NULL;
  if (file->path == NULL)
    file->path = make_path(self, file);
  return file->path;
}

/* The registers of the machine that the program runs on. */
typedef struct {
  Row row;
  guint32 first_row; /* of the sequence */
} State;

static void
end_sequence(EmberLineTable *self, State *state)
{
  const Sequence sequence = { state->first_row, self->rows->len };
  const EmberRange range = {
    sequence.first < sequence.end ? g_array_index(self->rows, Row, sequence.first).address : 0,
    state->row.address,
  };

  if (ember_range_is_linked(range)) {
    ember_intervals_add(&self->ranges, range, self->sequences->len);
    g_array_append_val(self->sequences, sequence);
  } else {
    g_array_set_size(self->rows, sequence.first);
  }
  *state = (State){ { .file = 1, .line = 1 }, self->rows->len };
}

static void
run_extended_opcode(EmberLineTable *self, State *state, EmberCursor *program)
{
  EmberCursor operation = { ember_cursor_take(program, ember_cursor_read_leb128(program, FALSE)) };
  const guint64 opcode = ember_cursor_read(&operation, 1);

  if (opcode == DW_LNE_end_sequence)
    end_sequence(self, state);
  else if (opcode == DW_LNE_set_address)
    state->row.address = ember_cursor_read(&operation, operation.rest.length);
}

static void
run_standard_opcode(EmberLineTable *self, Row *row, guint opcode, EmberCursor *program)
{
  switch (opcode) {
  case DW_LNS_copy:
    g_array_append_val(self->rows, *row);
    break;
  case DW_LNS_advance_pc:
    row->address += ember_cursor_read_leb128(program, FALSE) * self->instruction_size;
    break;
  case DW_LNS_advance_line:
    row->line += (guint32) ember_cursor_read_leb128(program, TRUE);
    break;
  case DW_LNS_set_file:
    row->file = (guint32) ember_cursor_read_leb128(program, FALSE);
    break;
  case DW_LNS_const_add_pc:
    row->address += (254 - self->operand_counts.length) / self->line_range * self->instruction_size;
    break;
  case DW_LNS_fixed_advance_pc:
    row->address += ember_cursor_read(program, 2);
    break;
  default:
    for (guint8 n_left = self->operand_counts.data[opcode - 1]; n_left > 0; n_left--)
      ember_cursor_read_leb128(program, FALSE);
  }
}

static void
read_rows(EmberLineTable *self)
{
  const guint first_special = self->operand_counts.length + 1;
  State state = { { .file = 1, .line = 1 } };

  self->rows = g_array_new(FALSE, FALSE, sizeof(Row));
  self->sequences = g_array_new(FALSE, FALSE, sizeof(Sequence));
  for (EmberCursor program = { self->program }; program.rest.length > 0;) {
    const guint opcode = ember_cursor_read(&program, 1);

    if (opcode >= first_special) {
      const guint step = opcode - first_special;

      state.row.address += (guint64) (step / self->line_range) * self->instruction_size;
      state.row.line += self->line_base + step % self->line_range;
      g_array_append_val(self->rows, state.row);
    } else if (opcode == 0) {
      run_extended_opcode(self, &state, &program);
    } else {
      run_standard_opcode(self, &state.row, opcode, &program);
    }
  }
  ember_intervals_sort(&self->ranges);
  ember_intervals_link(&self->ranges);
}

guint32
ember_line_table_find(EmberLineTable *self, guint64 address, const char **file)
{
  if (self->rows == NULL)
    read_rows(self);

  const EmberInterval *found = ember_intervals_find(&self->ranges, address);

  if (found == NULL)
    return 0;

  const Row *rows = (const Row *) self->rows->data;
  Sequence left = g_array_index(self->sequences, Sequence, found->value);

  while (left.end - left.first > 1) {
    const guint32 middle = left.first + (left.end - left.first) / 2;

    if (rows[middle].address <= address)
      left.first = middle;
    else
      left.end = middle;
  }
  *file = ember_line_table_get_file(self, rows[left.first].file);
  return *file != NULL ? rows[left.first].line : 0;
}
