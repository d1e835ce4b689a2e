#include "ember-escape.h"
#include "ember-report-private.h"

#include <glib/gi18n.h>

/* A longer text pushes the rest of its own row aside, instead of widening every row. */
#define MAX_TEXT_WIDTH 60U
/* Deeper levels start again at the left, behind their number. */
#define MAX_INDENT 50U

typedef struct {
  guint width;
  gboolean in_use;
  gboolean is_text;
} ColumnLayout;

struct _EmberReportTable {
  const EmberReportColumn *columns;
  guint n_columns;
  EmberReportFormat format;
  ColumnLayout *layouts;
  GString *cells;     /* each ends in a NUL */
  GArray *row_starts; /* gsize; row 0 is the heading */
};

static void
append_text(GString *out, const char *text, EmberReportFormat format)
{
  if (format == EMBER_REPORT_MARKDOWN)
    ember_escape_markdown(out, text);
  else
    ember_escape_terminal(out, text);
}

static void
append_indent(GString *out, guint level, EmberReportFormat format)
{
  if (level >= MAX_INDENT)
    g_string_append_printf(out, "(+%u) ", level - level % MAX_INDENT);
  for (guint i = 0; i < level % MAX_INDENT; i++)
    g_string_append(out, format == EMBER_REPORT_MARKDOWN ? "&nbsp;&nbsp;" : "  ");
}

void
ember_value_append_for_people(GString *out, const EmberValue *value, EmberReportFormat format)
{
  char buffer[EMBER_COST_TEXT_SIZE];

  switch (value->kind) {
  case EMBER_VALUE_NULL:
    break;
  case EMBER_VALUE_TEXT:
    append_indent(out, value->indent, format);
    append_text(out, value->text, format);
    break;
  case EMBER_VALUE_LIST:
    for (guint i = 0; value->list[i] != NULL; i++) {
      g_string_append(out, i > 0 ? ", " : "");
      append_text(out, value->list[i], format);
    }
    break;
  case EMBER_VALUE_BOOLEAN:
    g_string_append(out, value->integer ? _("yes") : _("no"));
    break;
  case EMBER_VALUE_ID:
    g_string_append_printf(out, "%" G_GINT64_FORMAT, value->integer);
    break;
  case EMBER_VALUE_COST:
    append_text(out, ember_cost_text(buffer, value->integer, value->event, value->style), format);
    break;
  case EMBER_VALUE_MEAN:
    append_text(out, ember_mean_text(buffer, value->real, value->event, value->style), format);
    break;
  case EMBER_VALUE_SHARE:
    g_string_append(out, ember_percent_text(buffer, value->real, 1, value->style));
    break;
  case EMBER_VALUE_REAL:
    g_string_append_printf(out, "%.3g", value->real);
    break;
  }
}

/* The cells of a terminal that @text takes. */
static guint
measure(const char *text)
{
  guint width = 0;

  for (; *text != '\0'; text = g_utf8_next_char(text)) {
    if ((guchar) *text < 0x80)
      width++;
    else if (!g_unichar_iszerowidth(g_utf8_get_char(text)))
      width += g_unichar_iswide(g_utf8_get_char(text)) ? 2 : 1;
  }
  return width;
}

static void
add_cell(EmberReportTable *self, guint column, const EmberValue *value)
{
  ColumnLayout *layout = &self->layouts[column];
  const gsize start = self->cells->len;

  ember_value_append_for_people(self->cells, value, self->format);

  const guint width = measure(self->cells->str + start);

  layout->width = MAX(layout->width, MIN(width, MAX_TEXT_WIDTH));
  if (width > 0 && self->row_starts->len > 1) {
    layout->in_use = TRUE;
    layout->is_text |= value->kind == EMBER_VALUE_TEXT || value->kind == EMBER_VALUE_LIST ||
                       value->kind == EMBER_VALUE_BOOLEAN;
  }
  g_string_append_c(self->cells, '\0');
}

void
ember_report_table_add_row(EmberReportTable *self, const EmberValue *values)
{
  g_array_append_val(self->row_starts, self->cells->len);
  for (guint column = 0; column < self->n_columns; column++) {
    if (self->columns[column].heading != NULL)
      add_cell(self, column, &values[column]);
  }
}

EmberReportTable *
ember_report_table_new(const EmberReportColumn *columns, guint n_columns, EmberReportFormat format)
{
  EmberReportTable *self = g_new0(EmberReportTable, 1);
  g_autofree EmberValue *headings = g_new0(EmberValue, n_columns);

  self->columns = columns;
  self->n_columns = n_columns;
  self->format = format;
  self->layouts = g_new0(ColumnLayout, n_columns);
  self->cells = g_string_new(NULL);
  self->row_starts = g_array_new(FALSE, FALSE, sizeof(gsize));

  for (guint column = 0; column < n_columns; column++) {
    /* The translation of "" is the catalogue's own header. */
    if (columns[column].heading != NULL && *columns[column].heading != '\0')
      headings[column] = ember_value_text(_(columns[column].heading));
  }
  ember_report_table_add_row(self, headings);
  return self;
}

void
ember_report_table_free(EmberReportTable *self)
{
  g_free(self->layouts);
  g_string_free(self->cells, TRUE);
  g_array_unref(self->row_starts);
  g_free(self);
}

guint
ember_report_table_count_lines(const EmberReportTable *self)
{
  return self->row_starts->len > 1 ? self->row_starts->len : 0;
}

static void
append_markdown_rule(const EmberReportTable *self, GString *out)
{
  for (guint column = 0; column < self->n_columns; column++) {
    if (self->layouts[column].in_use)
      g_string_append(out, self->layouts[column].is_text ? "| :-- " : "| --: ");
  }
  g_string_append(out, "|\n");
}

/* @owed counts blanks that are written only if text follows them, so that no line ends in one. */
static void
append_aligned(GString *out, const char *cell, const ColumnLayout *layout, guint *owed)
{
  const guint padding = layout->width - MIN(measure(cell), layout->width);

  if (!layout->is_text)
    *owed += padding;
  if (*cell != '\0') {
    for (; *owed > 0; (*owed)--)
      g_string_append_c(out, ' ');
    g_string_append(out, cell);
  }
  *owed += 2 + (layout->is_text ? padding : 0);
}

void
ember_report_table_append_line(const EmberReportTable *self, guint line, GString *out)
{
  const gboolean markdown = self->format == EMBER_REPORT_MARKDOWN;
  const char *cell = self->cells->str + g_array_index(self->row_starts, gsize, line);
  guint owed = 0;

  for (guint column = 0; column < self->n_columns; column++) {
    const ColumnLayout *layout = &self->layouts[column];

    if (self->columns[column].heading == NULL)
      continue;
    if (layout->in_use && markdown)
      g_string_append_printf(out, "| %s ", cell);
    else if (layout->in_use)
      append_aligned(out, cell, layout, &owed);
    cell += strlen(cell) + 1;
  }
  g_string_append(out, markdown ? "|\n" : "\n");
  if (markdown && line == 0)
    append_markdown_rule(self, out);
}
