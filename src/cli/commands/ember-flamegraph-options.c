#include "ember-flamegraph-options.h"

#include "ember-flamegraph-files.h"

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
  guint max_depth;
  double factor;
  gboolean random;
  gboolean has_colors;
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
  g_autoptr(GString) digits = g_string_new(value);
  char *end;

  /* Perl groups digits as in 1_200. */
  g_string_replace(digits, "_", "", 0);
  *number = g_ascii_strtod(digits->str, &end);
  if (end != digits->str && *end == '\0' && *number >= low && *number <= high)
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
    return parse_number(option, value, 20, MAX_WIDTH, &given.width, error);
  if (g_str_equal(option, "--height"))
    return parse_number(option, value, 1, 10000, &given.row_height, error);
  if (g_str_equal(option, "--fontsize"))
    return parse_number(option, value, 0.1, 5000, &given.font_size, error);
  if (g_str_equal(option, "--fontwidth"))
    return parse_number(option, value, 0.01, 100, &given.glyph_width, error);
  if (g_str_equal(option, "--factor"))
    return parse_number(option, value, 1e-18, 1e18, &given.factor, error);
  /* A script may pass a variable that is empty. */
  if (g_str_equal(option, "--total"))
    return value[0] == '\0' || parse_number(option, value, 0, 1e18, &flags.total, error);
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
parse_depth(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_cli_parse_bound(option, value, &given.max_depth, error);
}

static gboolean
parse_colors(const char *option, const char *value, gpointer data, GError **error)
{
  given.has_colors = TRUE;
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
  { "depth", 0, 0, CALLBACK, parse_depth,
    N_("Draw at most N frames of a stack; 0 draws all (default: those that can be seen)"),
    N_("N") },
  { "total", 0, 0, CALLBACK, parse_size, N_("The count that the whole width stands for"),
    N_("COUNT") },
  { "factor", 0, 0, CALLBACK, parse_size, N_("Multiply the counts that are shown"), N_("FACTOR") },
  { "nameattr", 0, 0, TEXT, &flags.attributes_path,
    N_("Give frames the links and tooltips in FILE"), N_("FILE") },
  { "encoding", 0, 0, TEXT, &flags.encoding, N_("The SVG’s encoding (default: UTF-8)"),
    N_("NAME") },
  { "fonttype", 0, 0, TEXT, &given.font, N_("The font family"), N_("FONT") },
  { "fontsize", 0, 0, CALLBACK, parse_size, N_("The font size (default: 12)"), N_("PIXELS") },
  { "fontwidth", 0, 0, CALLBACK, parse_size,
    N_("The font’s mean glyph width, relative to its size (default: 0.56)"), N_("RATIO") },
  { "countname", 0, 0, TEXT, &given.count_name, N_("What the costs count, such as “bytes”"),
    N_("TEXT") },
  { "nametype", 0, 0, TEXT, &given.name_type,
    N_("What stands before the name under the pointer (default: “Function:”)"), N_("TEXT") },
  { "colors", 0, 0, CALLBACK, parse_colors,
    N_("name (the default), kind, object, file, hot, mem, io, wakeup, chain, java, js, perl, red, "
       "green, blue, aqua, yellow, purple or orange"),
    N_("PALETTE") },
  { "bgcolors", 0, 0, TEXT, &given.background, N_("yellow, blue, green, grey or #rrggbb"),
    N_("COLOR") },
  { "hash", 0, 0, SWITCH, &given.palette.similar_names, N_("Give similar names similar colors") },
  { "random", 0, 0, SWITCH, &given.random, N_("Give each frame a random shade") },
  { "cp", 0, 0, SWITCH, &flags.keeps_palette,
    N_("Take colors from palette.map, and add the new ones to it") },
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
  return value == NULL || value[0] == '\0' || ember_color_parse(value, color) ||
         ember_cli_parse_enum("--bgcolors", value, background_get_type(), color, error);
}

static gboolean
check_combination(gboolean compares, GError **error)
{
  if (flags.flame_chart && (flags.treemap || flags.by_part || flags.around != NULL || compares))
    return refuse(error,
                  _("--flamechart does not go with --treemap, --by-part, --around or --base"));
  if (flags.total > 0 && (flags.treemap || flags.side_by_side || flags.around != NULL))
    return refuse(error, _("--total does not go with --treemap, --side-by-side or --around"));
  if (given.max_depth > 0 && flags.treemap)
    return refuse(error, _("--depth does not go with --treemap"));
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
  return flags.encoding == NULL || ember_flamegraph_check_encoding(flags.encoding, error);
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
  /* As in flamegraph.pl, all that --minwidth leaves is drawn. */
  picture->max_depth = given.max_depth == 0 && given.has_min_width ? G_MAXUINT : given.max_depth;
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
  if (picture->title[0] == '\0')
    picture->title = default_title;
  picture->subtitle = take_text(&given.subtitle, NULL);
  picture->notes = take_text(&given.notes, NULL);
  picture->font = take_text(&given.font, picture->font);
  picture->name_type = take_text(&given.name_type, picture->name_type);
  picture->style.count_name = take_text(&given.count_name, NULL);
  picture->style.palette = given.palette;
  if ((given.random || given.palette.similar_names) && !given.has_colors)
    picture->style.palette.by = EMBER_COLOR_BY_NAME;
  picture->random_colors = given.random && !given.palette.similar_names;
  picture->style.factor = given.factor;
  picture->style.full_command = given.full_command;
  picture->style.negate = given.negate;
  picture->style.by_self_change = given.change == EMBER_FLAME_CHANGE_SELF;
  take_text(&flags.search, NULL);
  take_text(&flags.around, NULL);
  if (flags.treemap)
    flags.order = EMBER_ORDER_HEAVIEST;
  return &flags;
}
