#include "ember-tooltip-text.h"

#define ROW_LENGTH 80
#define MAX_ROWS 25

/* Where the row that starts at @text ends: after a space in its second half, if there is one. */
static const char *
find_break(const char *text)
{
  const char *after_space = NULL;

  for (int length = 0; length < ROW_LENGTH && *text != '\0'; length++) {
    if (*text == ' ' && length >= ROW_LENGTH / 2)
      after_space = text + 1;
    text = g_utf8_next_char(text);
  }
  return *text != '\0' && after_space != NULL ? after_space : text;
}

static void
append_line(GString *rows, const char *line)
{
  for (int row = 1; *line != '\0' && row <= MAX_ROWS; row++) {
    const char *end = find_break(line);

    g_string_append_len(rows, line, end - line);
    if (*end != '\0')
      g_string_append(rows, row < MAX_ROWS ? "\n" : "…");
    line = end;
  }
}

char *
ember_tooltip_text(const char *text)
{
  g_auto(GStrv) lines = NULL;
  GString *rows;

  if (text == NULL)
    return NULL;
  lines = g_strsplit(text, "\n", -1);
  rows = g_string_new(NULL);
  for (guint i = 0; lines[i] != NULL; i++) {
    g_string_append(rows, i > 0 ? "\n" : "");
    append_line(rows, lines[i]);
  }
  return g_string_free(rows, FALSE);
}

void
ember_set_tooltip(gpointer widget, const char *text)
{
  g_autofree char *fitted = ember_tooltip_text(text);

  gtk_widget_set_tooltip_text(GTK_WIDGET(widget), fitted);
}

gboolean
ember_answer_tooltip(GtkTooltip *tooltip, const char *text)
{
  g_autofree char *fitted = ember_tooltip_text(text);

  gtk_tooltip_set_text(tooltip, fitted);
  return text != NULL;
}
