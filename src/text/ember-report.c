#include "ember-decimal.h"
#include "ember-escape.h"
#include "ember-names.h"
#include "ember-redaction.h"
#include "ember-report-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define FLUSH_SIZE 65536

/* For people, a blank line goes between blocks of different kinds, and between tables. */
typedef enum {
  BLOCK_NONE,
  BLOCK_FIELDS,
  BLOCK_NOTES,
  BLOCK_TABLE,
} Block;

struct _EmberReport {
  GOutputStream *output;
  EmberReportFormat format;
  gboolean on_terminal;
  GString *buffer;
  GError *error;
  Block block;
  guint n_members;
  gboolean has_warnings;
  const EmberReportColumn *csv_columns;
  gboolean shortens_names;
  GHashTable *names; /* those that differ from the profile's, by that */

  /* The open table. Without columns, this format leaves it out. */
  const EmberReportColumn *columns;
  guint n_columns;
  guint n_rows;
  char *title;
  EmberReportTable *table;
};

static void
flush(EmberReport *self, gsize threshold)
{
  if (self->buffer->len < threshold)
    return;
  if (self->error == NULL)
    g_output_stream_write_all(self->output, self->buffer->str, self->buffer->len, NULL, NULL,
                              &self->error);
  g_string_truncate(self->buffer, 0);
}

EmberReport *
ember_report_new(GOutputStream *output, EmberReportFormat format, gboolean on_terminal)
{
  EmberReport *self = g_new0(EmberReport, 1);

  self->output = g_object_ref(output);
  self->format = format;
  self->on_terminal = on_terminal;
  self->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  self->buffer = g_string_new(format == EMBER_REPORT_JSON ? "{" : "");
  return self;
}

gboolean
ember_report_finish(EmberReport *self, GError **error)
{
  if (self->format == EMBER_REPORT_JSON)
    g_string_append(self->buffer, "\n}\n");
  flush(self, 1);
  if (self->error == NULL)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&self->error));
  return FALSE;
}

void
ember_report_free(EmberReport *self)
{
  g_clear_pointer(&self->table, ember_report_table_free);
  g_free(self->title);
  g_hash_table_unref(self->names);
  g_clear_error(&self->error);
  g_string_free(self->buffer, TRUE);
  g_object_unref(self->output);
  g_free(self);
}

EmberReportFormat
ember_report_get_format(const EmberReport *self)
{
  return self->format;
}

void
ember_report_shorten_names(EmberReport *self)
{
  self->shortens_names = TRUE;
}

const char *
ember_report_get_name(EmberReport *self, const char *name)
{
  char *shown = g_hash_table_size(self->names) > 0 ? g_hash_table_lookup(self->names, name) : NULL;

  if (shown != NULL)
    return shown;
  /* Markdown is made to be posted. */
  if (self->format == EMBER_REPORT_MARKDOWN)
    shown = ember_redact_process(name);
  if (shown == NULL && self->shortens_names)
    shown = ember_name_shorten(name);
  if (shown == NULL)
    return name;
  g_hash_table_insert(self->names, g_strdup(name), shown);
  return shown;
}

/* Values for programs */

static void
append_csv_text(EmberReport *self, const char *text)
{
  if (self->on_terminal) {
    g_autoptr(GString) visible = g_string_new(NULL);

    ember_escape_terminal(visible, text);
    ember_escape_csv(self->buffer, visible->str);
  } else {
    ember_escape_csv(self->buffer, text);
  }
}

static void
append_list(EmberReport *self, const char *const *list)
{
  if (self->format == EMBER_REPORT_CSV) {
    g_autofree char *joined = g_strjoinv("; ", (char **) list);

    append_csv_text(self, joined);
    return;
  }
  g_string_append_c(self->buffer, '[');
  for (guint i = 0; list[i] != NULL; i++) {
    g_string_append(self->buffer, i > 0 ? ", " : "");
    ember_escape_json(self->buffer, list[i]);
  }
  g_string_append_c(self->buffer, ']');
}

static void
append_null(EmberReport *self)
{
  if (self->format == EMBER_REPORT_JSON)
    g_string_append(self->buffer, "null");
}

static void
append_real(EmberReport *self, double value)
{
  char text[MAX(G_ASCII_DTOSTR_BUF_SIZE, EMBER_DECIMAL_SIZE)];

  /* Many shares are 0 or 1, and printf() is most of the time that a large tree takes. */
  if (fabs(value) < 1e15 && value == trunc(value))
    g_string_append(self->buffer, ember_decimal_format(text, (gint64) value, 0));
  else if (isfinite(value))
    g_string_append(self->buffer, g_ascii_formatd(text, sizeof text, "%.15g", value));
  else
    append_null(self);
}

static void
append_value(EmberReport *self, const EmberValue *value)
{
  const guint scale = value->event != NULL ? value->event->scale : 0;
  char number[EMBER_DECIMAL_SIZE];

  switch (value->kind) {
  case EMBER_VALUE_NULL:
    append_null(self);
    break;
  case EMBER_VALUE_TEXT:
    if (self->format == EMBER_REPORT_JSON)
      ember_escape_json(self->buffer, value->text);
    else
      append_csv_text(self, value->text);
    break;
  case EMBER_VALUE_LIST:
    append_list(self, value->list);
    break;
  case EMBER_VALUE_BOOLEAN:
    g_string_append(self->buffer, value->integer ? "true" : "false");
    break;
  case EMBER_VALUE_ID:
  case EMBER_VALUE_COST:
    g_string_append(self->buffer, ember_decimal_format(number, value->integer, scale));
    break;
  case EMBER_VALUE_MEAN:
  case EMBER_VALUE_SHARE:
  case EMBER_VALUE_REAL:
    append_real(self, value->real / ember_power_of_ten(scale));
    break;
  }
}

/* JSON */

static void
begin_json_member(EmberReport *self, const char *key)
{
  g_string_append(self->buffer, self->n_members++ > 0 ? ",\n  " : "\n  ");
  ember_escape_json(self->buffer, key);
  g_string_append(self->buffer, ": ");
}

/* The length of "self." in "self.base"; 0 for a key outside any object. */
static gsize
measure_object_name(const char *key)
{
  const char *dot = strchr(key, '.');

  return dot != NULL ? dot + 1 - key : 0;
}

static void
append_json_key(GString *out, const char *key, gssize length)
{
  g_string_append_c(out, '"');
  g_string_append_len(out, key, length);
  g_string_append(out, "\": ");
}

static void
append_json_object(EmberReport *self, const EmberReportColumn *columns, guint n_columns,
                   const EmberValue *values)
{
  GString *out = self->buffer;
  const char *previous = NULL;
  gsize open = 0;

  g_string_append_c(out, '{');
  for (guint column = 0; column < n_columns; column++) {
    const char *key = columns[column].key;

    if (key == NULL)
      continue;

    const gboolean continues = open > 0 && strncmp(key, previous, open) == 0;

    if (previous != NULL)
      g_string_append(out, open > 0 && !continues ? "}, " : ", ");
    open = measure_object_name(key);
    if (open > 0 && !continues) {
      append_json_key(out, key, open - 1);
      g_string_append_c(out, '{');
    }
    append_json_key(out, key + open, -1);
    append_value(self, &values[column]);
    previous = key;
  }
  g_string_append(out, open > 0 ? "}}" : "}");
}

static void
add_json_row(EmberReport *self, const EmberValue *values)
{
  g_string_append(self->buffer, self->n_rows > 0 ? ",\n    " : "\n    ");
  append_json_object(self, self->columns, self->n_columns, values);
}

/* CSV */

/* Without @values, the header. */
static void
add_csv_row(EmberReport *self, const EmberValue *values)
{
  const char *separator = "";

  for (guint column = 0; column < self->n_columns; column++) {
    if (self->columns[column].key == NULL)
      continue;
    g_string_append(self->buffer, separator);
    separator = ",";
    if (values != NULL) {
      append_value(self, &values[column]);
    } else {
      g_autofree char *name = g_strdelimit(g_strdup(self->columns[column].key), ".", '_');

      append_csv_text(self, name);
    }
  }
  g_string_append_c(self->buffer, '\n');
}

/* For people */

static void
begin_block(EmberReport *self, Block block)
{
  /* Markdown would run the lines of notes together. */
  const gboolean continues =
      block == self->block &&
      (block == BLOCK_FIELDS || (block == BLOCK_NOTES && self->format == EMBER_REPORT_TEXT));

  if (self->block != BLOCK_NONE && !continues)
    g_string_append_c(self->buffer, '\n');
  self->block = block;
}

static void
append_words(EmberReport *self, const char *text)
{
  const EmberValue value = ember_value_text(text);

  ember_value_append_for_people(self->buffer, &value, self->format);
}

static void
add_labelled_line(EmberReport *self, const char *label, const EmberValue *value)
{
  g_autoptr(GString) text = g_string_new(NULL);

  ember_value_append_for_people(text, value, self->format);
  if (text->len == 0)
    return;
  begin_block(self, BLOCK_FIELDS);
  if (self->format == EMBER_REPORT_MARKDOWN)
    g_string_append(self->buffer, "- ");
  append_words(self, label);
  g_string_append_printf(self->buffer, ": %s\n", text->str);
}

static void
append_title(EmberReport *self, const char *title)
{
  const gboolean markdown = self->format == EMBER_REPORT_MARKDOWN;

  g_string_append(self->buffer, markdown ? "### " : "");
  append_words(self, title);
  g_string_append(self->buffer, markdown ? "\n\n" : "\n");
}

static void
write_table(EmberReport *self)
{
  const guint n_lines = ember_report_table_count_lines(self->table);

  if (n_lines == 0)
    return;
  begin_block(self, BLOCK_TABLE);
  if (self->title != NULL)
    append_title(self, self->title);
  for (guint line = 0; line < n_lines && self->error == NULL; line++) {
    ember_report_table_append_line(self->table, line, self->buffer);
    flush(self, FLUSH_SIZE);
  }
}

/* The interface */

void
ember_report_add_field(EmberReport *self, const char *key, const char *label, EmberValue value)
{
  if (self->format == EMBER_REPORT_JSON && key != NULL) {
    begin_json_member(self, key);
    append_value(self, &value);
  } else if (ember_report_format_is_for_people(self->format) && label != NULL) {
    add_labelled_line(self, label, &value);
  }
}

void
ember_report_begin_section(EmberReport *self, const char *title)
{
  if (!ember_report_format_is_for_people(self->format))
    return;
  begin_block(self, BLOCK_TABLE);
  append_title(self, title);
  self->block = BLOCK_FIELDS;
}

void
ember_report_add_note(EmberReport *self, const char *format, ...)
{
  g_autofree char *note = NULL;
  va_list arguments;

  if (!ember_report_format_is_for_people(self->format))
    return;
  va_start(arguments, format);
  note = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  begin_block(self, BLOCK_NOTES);
  append_words(self, note);
  g_string_append_c(self->buffer, '\n');
}

void
ember_report_add_warnings(EmberReport *self, const EmberProfile *profile)
{
  g_autofree const char **warnings = g_new0(const char *, profile->warnings->len + 1);

  if (self->has_warnings)
    return;
  self->has_warnings = TRUE;
  for (guint i = 0; i < profile->warnings->len; i++) {
    warnings[i] = profile->warnings->pdata[i];
    if (self->format == EMBER_REPORT_MARKDOWN || !self->on_terminal)
      ember_report_add_note(self, _("Warning: %s"), warnings[i]);
  }
  ember_report_add_field(self, "warnings", NULL, ember_value_list(warnings));
}

static void
add_markup(EmberReport *self, const char *before, const char *text, const char *after)
{
  if (self->format != EMBER_REPORT_MARKDOWN)
    return;
  begin_block(self, BLOCK_TABLE);
  g_string_append(self->buffer, before);
  append_words(self, text);
  g_string_append(self->buffer, after);
}

void
ember_report_add_heading(EmberReport *self, const char *heading)
{
  add_markup(self, "## ", heading, "\n");
}

void
ember_report_begin_fold(EmberReport *self, const char *summary)
{
  add_markup(self, "<details>\n<summary>", summary, "</summary>\n");
}

void
ember_report_end_fold(EmberReport *self)
{
  add_markup(self, "</details>", "", "\n");
}

void
ember_report_begin_table(EmberReport *self, const char *key, const char *title,
                         const EmberReportColumn *columns, guint n_columns)
{
  self->columns = columns;
  self->n_columns = n_columns;
  self->n_rows = 0;

  if (ember_report_format_is_for_people(self->format)) {
    self->title = g_strdup(title);
    self->table = ember_report_table_new(columns, n_columns, self->format);
  } else if (key == NULL || (self->csv_columns != NULL && self->csv_columns != columns)) {
    self->columns = NULL;
  } else if (self->format == EMBER_REPORT_JSON) {
    begin_json_member(self, key);
    g_string_append_c(self->buffer, '[');
  } else if (self->csv_columns == NULL) {
    self->csv_columns = columns;
    add_csv_row(self, NULL);
  }
}

void
ember_report_add_row(EmberReport *self, const EmberValue *values)
{
  if (self->columns == NULL || self->error != NULL)
    return;
  if (self->table != NULL)
    ember_report_table_add_row(self->table, values);
  else if (self->format == EMBER_REPORT_JSON)
    add_json_row(self, values);
  else
    add_csv_row(self, values);
  self->n_rows++;
  flush(self, FLUSH_SIZE);
}

void
ember_report_end_table(EmberReport *self)
{
  if (self->table != NULL)
    write_table(self);
  else if (self->format == EMBER_REPORT_JSON && self->columns != NULL)
    g_string_append(self->buffer, self->n_rows > 0 ? "\n  ]" : "]");
  g_clear_pointer(&self->table, ember_report_table_free);
  g_clear_pointer(&self->title, g_free);
  self->columns = NULL;
}

void
ember_report_add_object(EmberReport *self, const char *key, const char *title,
                        const EmberReportColumn *columns, guint n_columns, const EmberValue *values)
{
  if (self->format == EMBER_REPORT_JSON) {
    begin_json_member(self, key);
    append_json_object(self, columns, n_columns, values);
  } else {
    ember_report_begin_table(self, NULL, title, columns, n_columns);
    ember_report_add_row(self, values);
    ember_report_end_table(self);
  }
}
