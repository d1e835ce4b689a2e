#include "ember-svg.h"

#include "ember-abbreviations.h"

#include <math.h>
#include <string.h>

#define ELLIPSIS_COLUMNS 1.6
#define MIN_CHARACTERS 2

void
ember_svg_begin(GString *svg, double width, double height, const char *font, double font_size,
                EmberColor background)
{
  g_string_append(svg, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                       "<svg xmlns=\"http://www.w3.org/2000/svg\"");
  ember_svg_set_number(svg, "width", ceil(width));
  ember_svg_set_number(svg, "height", ceil(height));
  g_string_append_printf(svg, " viewBox=\"0 0 %.0f %.0f\"", ceil(width), ceil(height));
  ember_svg_set_text(svg, "font-family", font);
  ember_svg_set_number(svg, "font-size", font_size);
  g_string_append(svg, ">\n<rect width=\"100%\" height=\"100%\"");
  ember_svg_set_color(svg, "fill", background);
  g_string_append(svg, "/>\n");
}

/* What stands for @character in XML, or NULL if it stands for itself. */
static const char *
get_replacement(gunichar character)
{
  switch (character) {
  case '&':
    return "&amp;";
  case '<':
    return "&lt;";
  case '>':
    return "&gt;";
  case '"':
    return "&quot;";
  case '\t':
    return " ";
  default:
    if (character < 0x20 || (character >= 0x7f && character < 0xa0) || character == 0xfffe ||
        character == 0xffff)
      return "\ufffd";
    return NULL;
  }
}

static void
append_escaped(GString *svg, const char *text, const char *end)
{
  const char *plain = text;

  while (text < end) {
    const char *replacement =
        get_replacement((guchar) *text < 0x80 ? (gunichar) *text : g_utf8_get_char(text));
    const char *next = g_utf8_next_char(text);

    if (replacement != NULL) {
      g_string_append_len(svg, plain, text - plain);
      g_string_append(svg, replacement);
      plain = next;
    }
    text = next;
  }
  g_string_append_len(svg, plain, end - plain);
}

void
ember_svg_append_text(GString *svg, const char *text)
{
  append_escaped(svg, text, text + strlen(text));
}

/* Errs on the wide side, so that a label stays in its box in whatever font the reader has. */
static double
measure_character(gunichar character)
{
  if (character >= 0x80)
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1.25;
  if (strchr("ijl.,:;'|! ", (int) character) != NULL)
    return 0.55;
  if (strchr("frtI()[]/-", (int) character) != NULL)
    return 0.74;
  if (strchr("mwMW@%", (int) character) != NULL)
    return 1.68;
  return g_ascii_islower(character) || character == '_' ? 1.03
         : g_ascii_isdigit(character)                   ? 1.1
                                                        : 1.25;
}

double
ember_svg_measure(const char *text)
{
  double columns = 0;

  for (; *text != '\0'; text = g_utf8_next_char(text))
    columns += measure_character(g_utf8_get_char(text));
  return columns;
}

gboolean
ember_svg_append_fitted(GString *svg, const char *text, double columns)
{
  const char *cut = text;
  guint kept = 0;

  for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
    columns -= measure_character(g_utf8_get_char(at));
    if (columns >= ELLIPSIS_COLUMNS) {
      cut = g_utf8_next_char(at);
      kept++;
    } else if (columns < 0) {
      if (kept < MIN_CHARACTERS)
        return FALSE;
      append_escaped(svg, text, cut);
      if (!g_str_has_prefix(g_utf8_prev_char(cut), "…"))
        g_string_append(svg, "…");
      return TRUE;
    }
  }
  ember_svg_append_text(svg, text);
  return TRUE;
}

static double
measure_spelling(const char *text, gpointer data)
{
  return ember_svg_measure(text);
}

gboolean
ember_svg_append_name(GString *svg, const char *name, double columns)
{
  g_auto(GStrv) spellings = NULL;
  const char *ending;

  if (columns < MIN_CHARACTERS + ELLIPSIS_COLUMNS || ember_svg_measure(name) <= columns)
    return ember_svg_append_fitted(svg, name, columns);
  spellings = ember_name_abbreviate(name);
  name = ember_abbreviations_choose((const char *const *) spellings, columns, 0, measure_spelling,
                                    NULL);
  ending = ember_name_find_ending(name);
  if (ember_svg_measure(name) <= columns ||
      ember_svg_measure(ending) > EMBER_MOST_ENDING_SHARE * columns ||
      !ember_svg_append_fitted(svg, name, columns - ember_svg_measure(ending)))
    return ember_svg_append_fitted(svg, name, columns);
  ember_svg_append_text(svg, ending);
  return TRUE;
}

/* By hand, since a picture has some 100,000 numbers and printf would take most of its time. */
void
ember_svg_append_number(GString *svg, double value, guint decimals)
{
  static const double powers[] = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6 };
  guint64 digits = (guint64) round(MIN(fabs(value), 1e12) * powers[decimals]);
  char buffer[32];
  char *const end = buffer + sizeof buffer;
  char *at = end;

  if (value < 0 && digits != 0)
    g_string_append_c(svg, '-');
  for (; decimals > 0 && digits % 10 == 0; decimals--)
    digits /= 10;
  for (guint place = 0; digits != 0 || place <= decimals; place++, digits /= 10) {
    if (place == decimals && place > 0)
      *--at = '.';
    *--at = (char) ('0' + digits % 10);
  }
  g_string_append_len(svg, at, end - at);
}

static void
begin_attribute(GString *svg, const char *name)
{
  g_string_append_c(svg, ' ');
  g_string_append(svg, name);
  g_string_append(svg, "=\"");
}

void
ember_svg_set_number(GString *svg, const char *name, double value)
{
  begin_attribute(svg, name);
  ember_svg_append_number(svg, value, 2);
  g_string_append_c(svg, '"');
}

void
ember_svg_set_color(GString *svg, const char *name, EmberColor color)
{
  char text[EMBER_COLOR_TEXT_SIZE];

  ember_svg_set_text(svg, name, ember_color_text(text, color));
}

void
ember_svg_set_text(GString *svg, const char *name, const char *text)
{
  begin_attribute(svg, name);
  ember_svg_append_text(svg, text);
  g_string_append_c(svg, '"');
}

void
ember_svg_set_bounds(GString *svg, double x, double y, double width, double height)
{
  ember_svg_set_number(svg, "x", x);
  ember_svg_set_number(svg, "y", y);
  ember_svg_set_number(svg, "width", width);
  ember_svg_set_number(svg, "height", height);
}
