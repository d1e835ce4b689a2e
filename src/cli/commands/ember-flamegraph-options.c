#include "ember-flamegraph-options.h"

#include <math.h>

#define MAX_WIDTH 1000000
#define DEFAULT_ROWS_PER_FONT_SIZE 1.5

static EmberFlamegraphFlags flags = { .order = EMBER_ORDER_NAME, .scale = 1 };

/* What goes into the picture's options. A number that is 0 was not given. */
static struct {
  char *title;
  char *subtitle;
  char *notes;
  char *font;
  char *count_name;
  char *name_type;
  char *background;
  EmberPalette palette;
  gboolean negate;
  EmberFlameChange change;
  gboolean full_command;
  gboolean has_format;
  double width;
  double row_height;
  double font_size;
  double glyph_width;
  gboolean has_min_width;
  gboolean min_width_is_percent;
  double min_width;
} given;

/* Side by side is a flag of its own. */
static GType widths_get_type(void);

G_DEFINE_ENUM_TYPE(EmberCliWidths, widths, G_DEFINE_ENUM_VALUE(EMBER_PANELS_CANDIDATE, "candidate"),
                   G_DEFINE_ENUM_VALUE(EMBER_PANELS_BASELINE, "baseline"),
                   G_DEFINE_ENUM_VALUE(EMBER_PANELS_BOTH, "both"))

/* Each value is an EmberColor. */
static GType background_get_type(void);

G_DEFINE_ENUM_TYPE(EmberCliBackground, background, G_DEFINE_ENUM_VALUE(0xf7f5dc, "yellow"),
                   G_DEFINE_ENUM_VALUE(0xe9edfb, "blue"), G_DEFINE_ENUM_VALUE(0xe9f5e8, "green"),
                   G_DEFINE_ENUM_VALUE(0xf0f0f0, "grey"))

static gboolean
refuse(GError **error, const char *message)
{
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_USAGE, message);
  return FALSE;
}

static gboolean
parse_number(const char *option, const char *value, double low, double high, double *number,
             GError **error)
{
  char least[G_ASCII_DTOSTR_BUF_SIZE];
  char most[G_ASCII_DTOSTR_BUF_SIZE];
  char *end;

  *number = g_ascii_strtod(value, &end);
  if (end != value && *end == '\0' && *number >= low && *number <= high)
    return TRUE;
  /* As they are to be typed, whatever the locale. */
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("%s takes a number from %s to %s, not “%s”"),
              option, g_ascii_formatd(least, sizeof least, "%.7g", low),
              g_ascii_formatd(most, sizeof most, "%.7g", high), value);
  return FALSE;
}

static gboolean
parse_size(const char *option, const char *value, gpointer data, GError **error)
{
  if (g_str_equal(option, "--width"))
    return parse_number(option, value, 100, MAX_WIDTH, &given.width, error);
  if (g_str_equal(option, "--height"))
    return parse_number(option, value, 2, 1000, &given.row_height, error);
  if (g_str_equal(option, "--fontsize"))
    return parse_number(option, value, 1, 500, &given.font_size, error);
  if (g_str_equal(option, "--fontwidth"))
    return parse_number(option, value, 0.1, 5, &given.glyph_width, error);
  return parse_number(option, value, 0.1, 16, &flags.scale, error);
}

static gboolean
parse_min_width(const char *option, const char *value, gpointer data, GError **error)
{
  const gboolean is_percent = g_str_has_suffix(value, "%");
  g_autofree char *number = g_strndup(value, strlen(value) - is_percent);

  given.has_min_width = TRUE;
  given.min_width_is_percent = is_percent;
  return parse_number(option, number, 0, is_percent ? 100 : MAX_WIDTH, &given.min_width, error);
}

static gboolean
parse_colors(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_palette_parse(&given.palette, value, error);
}

static gboolean
parse_format(const char *option, const char *value, gpointer data, GError **error)
{
  given.has_format = TRUE;
  return ember_cli_parse_enum(option, value, EMBER_TYPE_PICTURE_FORMAT, &flags.format, error);
}

static gboolean
parse_order(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_cli_parse_enum(option, value, EMBER_TYPE_ORDER, &flags.order, error);
}

static gboolean
parse_change(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_cli_parse_enum(option, value, EMBER_TYPE_FLAME_CHANGE, &given.change, error);
}

static gboolean
parse_widths(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_cli_parse_enum(option, value, widths_get_type(), &flags.widths, error);
}

/* Texts are taken as bytes, since a script may pass UTF-8 under the C locale. */
#define TEXT G_OPTION_ARG_FILENAME
#define CALLBACK G_OPTION_ARG_CALLBACK
#define SWITCH G_OPTION_ARG_NONE

static gboolean always_consistent;

const GOptionEntry ember_flamegraph_options[] = {
  { "to", 0, 0, CALLBACK, parse_format, N_("The kind of file, if the name after -o does not say"),
    "svg|png|pdf" },
  { "full-command", 0, 0, SWITCH, &given.full_command,
    N_("Show the recorded command with its arguments"), NULL },
  { "title", 0, 0, TEXT, &given.title, N_("The heading"), N_("TEXT") },
  { "subtitle", 0, 0, TEXT, &given.subtitle, N_("The line under it (default: what is shown)"),
    N_("TEXT") },
  { "notes", 0, 0, TEXT, &given.notes, N_("A description that the SVG holds but does not show"),
    N_("TEXT") },
  { "width", 0, 0, CALLBACK, parse_size, N_("The width of the picture (default: 1200)"),
    N_("PIXELS") },
  { "height", 0, 0, CALLBACK, parse_size, N_("The height of one frame (default: 18)"),
    N_("PIXELS") },
  { "minwidth", 0, 0, CALLBACK, parse_min_width,
    N_("Leave out narrower frames; in pixels or a percentage (default: 0.1)"), N_("WIDTH") },
  { "fonttype", 0, 0, TEXT, &given.font, N_("The font family"), N_("FONT") },
  { "fontsize", 0, 0, CALLBACK, parse_size, N_("The font size (default: 12)"), N_("PIXELS") },
  { "fontwidth", 0, 0, CALLBACK, parse_size,
    N_("The font’s mean glyph width, relative to its size (default: 0.56)"), N_("RATIO") },
  { "countname", 0, 0, TEXT, &given.count_name, N_("What the costs count, such as “bytes”"),
    N_("TEXT") },
  { "nametype", 0, 0, TEXT, &given.name_type,
    N_("What stands before the name under the pointer (default: “Function:”)"), N_("TEXT") },
  { "colors", 0, 0, CALLBACK, parse_colors,
    N_("name (the default), object, file, hot, mem, io, wakeup, chain, java, js, perl, red, "
       "green, blue, aqua, yellow, purple or orange"),
    N_("PALETTE") },
  { "color", 0, G_OPTION_FLAG_HIDDEN, CALLBACK, parse_colors },
  { "bgcolors", 0, 0, TEXT, &given.background, N_("yellow, blue, green, grey or #rrggbb"),
    N_("COLOR") },
  { "bgcolor", 0, G_OPTION_FLAG_HIDDEN, TEXT, &given.background },
  { "hash", 0, 0, SWITCH, &given.palette.similar_names, N_("Give similar names similar colors") },
  { "cp", 0, G_OPTION_FLAG_HIDDEN, SWITCH, &always_consistent },
  { "dark", 0, 0, SWITCH, &given.palette.dark, N_("Draw for a dark background") },
  { "reverse", 0, 0, SWITCH, &flags.reverse, N_("Merge stacks from their leaves (bottom-up)") },
  { "inverted", 0, 0, SWITCH, &flags.inverted, N_("Draw the root at the top") },
  { "flamechart", 0, 0, SWITCH, &flags.flame_chart,
    N_("Keep the samples in order, and merge only neighbors") },
  { "treemap", 0, 0, SWITCH, &flags.treemap, N_("Draw a nested treemap") },
  { "order", 0, 0, CALLBACK, parse_order,
    N_("Order frames by name (the default) or heaviest first"), "name|heaviest" },
  { "by-part", 0, 0, SWITCH, &flags.by_part, N_("Give each thread or other part its own root") },
  { "around", 0, 0, TEXT, &flags.around, N_("Draw one function, its callers and its callees"),
    N_("FUNCTION") },
  { "search", 0, 0, TEXT, &flags.search, N_("Fade the functions that do not contain this"),
    N_("TEXT") },
  { "scale", 0, 0, CALLBACK, parse_size, N_("Magnify a PNG, such as 2 for a dense screen"),
    N_("FACTOR") },
  { "change", 0, 0, CALLBACK, parse_change, N_("Which change gives the color (default: inclusive)"),
    "inclusive|self" },
  { "widths", 0, 0, CALLBACK, parse_widths, N_("Which side gives the widths (default: candidate)"),
    "candidate|baseline|both" },
  { "side-by-side", 0, 0, SWITCH, &flags.side_by_side,
    N_("Draw baseline and candidate in two graphs") },

  { "negate", 0, 0, SWITCH, &given.negate, N_("Swap the colors of more and less") },
  G_OPTION_ENTRY_NULL,
};

/* Makes @text UTF-8, in place. */
static const char *
take_text(char **text, const char *fallback)
{
  g_autofree char *bytes = *text;

  if (bytes == NULL)
    return fallback;
  *text = g_utf8_make_valid(bytes, -1);
  return *text;
}

static gboolean
parse_background(const char *value, EmberColor *color, GError **error)
{
  return value == NULL || ember_color_parse(value, color) ||
         ember_cli_parse_enum("--bgcolors", value, background_get_type(), color, error);
}

static gboolean
check_combination(gboolean compares, GError **error)
{
  if (flags.flame_chart && (flags.treemap || flags.by_part || flags.around != NULL || compares))
    return refuse(error,
                  _("--flamechart does not go with --treemap, --by-part, --around or --base"));
  if (flags.by_part && compares)
    return refuse(error, _("--by-part does not go with --base"));
  if (flags.reverse + flags.by_part + (flags.around != NULL) > 1)
    return refuse(error, _("Give only one of --reverse, --by-part and --around"));
  return TRUE;
}

static gboolean
settle_format(const EmberCli *cli, GError **error)
{
  if (!given.has_format && !ember_picture_format_for_path(cli->output_path, &flags.format, error))
    return FALSE;
  if (flags.format != EMBER_PICTURE_SVG && ember_cli_writes_to_terminal(cli))
    return refuse(error, _("PNG and PDF are binary. Name a file with -o, or redirect the output."));
  return TRUE;
}

static void
apply_sizes(EmberFlameSvgOptions *picture)
{
  if (given.width > 0)
    picture->width = given.width;
  if (given.glyph_width > 0)
    picture->glyph_width = given.glyph_width;
  if (given.font_size > 0) {
    picture->font_size = given.font_size;
    picture->row_height = ceil(given.font_size * DEFAULT_ROWS_PER_FONT_SIZE);
  }
  if (given.row_height > 0)
    picture->row_height = given.row_height;
  if (given.min_width_is_percent)
    picture->min_share = given.min_width / 100;
  if (given.has_min_width)
    picture->min_width = given.min_width_is_percent ? 0 : given.min_width;
}

const EmberFlamegraphFlags *
ember_flamegraph_read_options(const EmberCli *cli, EmberFlameSvgOptions *picture, GError **error)
{
  const char *default_title = flags.flame_chart ? _("Flame Chart")
                              : flags.treemap   ? _("Treemap")
                              : flags.inverted  ? _("Icicle Graph")
                                                : _("Flame Graph");

  *picture = ember_flame_svg_options_new(given.palette.dark);
  if (!check_combination(ember_analysis_compares(cli->analysis), error) ||
      !parse_background(given.background, &picture->background, error))
    return NULL;
  if (!settle_format(cli, error))
    return NULL;
  apply_sizes(picture);
  picture->title = take_text(&given.title, default_title);
  picture->subtitle = take_text(&given.subtitle, NULL);
  picture->notes = take_text(&given.notes, NULL);
  picture->font = take_text(&given.font, picture->font);
  picture->name_type = take_text(&given.name_type, picture->name_type);
  picture->style.count_name = take_text(&given.count_name, NULL);
  picture->style.palette = given.palette;
  picture->style.full_command = given.full_command;
  picture->style.negate = given.negate;
  picture->style.by_self_change = given.change == EMBER_FLAME_CHANGE_SELF;
  take_text(&flags.search, NULL);
  take_text(&flags.around, NULL);
  if (flags.treemap)
    flags.order = EMBER_ORDER_HEAVIEST;
  return &flags;
}
