#include "ember-palette.h"

#include "ember-enum.h"

#include <glib/gi18n.h>
#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* How many bytes of a name decide its colour when similar names are to look alike. */
#define SIMILAR_PREFIX 4

/* A stretch of hues in OKLCH, and how light each end is. */
typedef struct {
  double hue[2];
  double lightness[2];
  double chroma;
} Band;

/* Dark yellows look like mud, so the dark bands keep clear of them. */
typedef struct {
  Band light;
  Band dark;
} Family;

static const Family ember = { { { 18, 90 }, { 0.785, 0.910 }, 0.108 },
                              { { -14, 54 }, { 0.470, 0.545 }, 0.125 } };
static const Family hot = { { { 28, 98 }, { 0.690, 0.880 }, 0.165 },
                            { { 22, 58 }, { 0.470, 0.535 }, 0.155 } };
static const Family mem = { { { 135, 190 }, { 0.830, 0.810 }, 0.130 },
                            { { 138, 190 }, { 0.490, 0.490 }, 0.100 } };
static const Family io = { { { 258, 290 }, { 0.780, 0.780 }, 0.095 },
                           { { 258, 290 }, { 0.480, 0.480 }, 0.115 } };
static const Family red = { { { 14, 30 }, { 0.750, 0.770 }, 0.125 },
                            { { 14, 30 }, { 0.470, 0.490 }, 0.140 } };
static const Family green = { { { 128, 158 }, { 0.860, 0.820 }, 0.105 },
                              { { 135, 162 }, { 0.490, 0.480 }, 0.085 } };
static const Family blue = { { { 238, 262 }, { 0.820, 0.790 }, 0.085 },
                             { { 240, 264 }, { 0.490, 0.480 }, 0.095 } };
static const Family aqua = { { { 185, 210 }, { 0.850, 0.830 }, 0.085 },
                             { { 185, 212 }, { 0.490, 0.490 }, 0.070 } };
static const Family yellow = { { { 92, 106 }, { 0.880, 0.900 }, 0.125 },
                               { { 86, 102 }, { 0.750, 0.770 }, 0.115 } };
static const Family purple = { { { 295, 325 }, { 0.790, 0.810 }, 0.090 },
                               { { 295, 325 }, { 0.480, 0.480 }, 0.105 } };
static const Family orange = { { { 52, 70 }, { 0.780, 0.820 }, 0.135 },
                               { { 46, 62 }, { 0.510, 0.530 }, 0.125 } };
static const Family wheel = { { { 0, 360 }, { 0.835, 0.835 }, 0.085 },
                              { { 125, 430 }, { 0.485, 0.485 }, 0.088 } };

/* Only the user's code is warm and strong. The others differ in lightness too, for those who cannot
 * tell their hues apart. */
static const Family kinds[EMBER_N_KINDS] = {
  [EMBER_KIND_OWN] = { { { 48, 70 }, { 0.790, 0.835 }, 0.130 },
                       { { 38, 54 }, { 0.515, 0.535 }, 0.135 } },
  [EMBER_KIND_LIBRARY] = { { { 236, 250 }, { 0.835, 0.825 }, 0.070 },
                           { { 240, 254 }, { 0.480, 0.470 }, 0.085 } },
  [EMBER_KIND_RUNTIME] = { { { 146, 160 }, { 0.885, 0.875 }, 0.080 },
                           { { 150, 164 }, { 0.440, 0.430 }, 0.070 } },
  [EMBER_KIND_KERNEL] = { { { 304, 318 }, { 0.745, 0.755 }, 0.110 },
                          { { 306, 320 }, { 0.420, 0.430 }, 0.125 } },
  [EMBER_KIND_WAITING] = { { { 255, 265 }, { 0.720, 0.720 }, 0.015 },
                           { { 255, 265 }, { 0.520, 0.520 }, 0.012 } },
};

G_DEFINE_ENUM_TYPE(EmberColorBy, ember_color_by, G_DEFINE_ENUM_VALUE(EMBER_COLOR_BY_NAME, "name"),
                   G_DEFINE_ENUM_VALUE(EMBER_COLOR_BY_OBJECT, "object"),
                   G_DEFINE_ENUM_VALUE(EMBER_COLOR_BY_FILE, "file"),
                   G_DEFINE_ENUM_VALUE(EMBER_COLOR_BY_KIND, "kind"))

G_DEFINE_ENUM_TYPE(
    EmberScheme, ember_scheme, G_DEFINE_ENUM_VALUE(EMBER_SCHEME_EMBER, "ember"),
    G_DEFINE_ENUM_VALUE(EMBER_SCHEME_HOT, "hot"), G_DEFINE_ENUM_VALUE(EMBER_SCHEME_MEM, "mem"),
    G_DEFINE_ENUM_VALUE(EMBER_SCHEME_IO, "io"), G_DEFINE_ENUM_VALUE(EMBER_SCHEME_WAKEUP, "wakeup"),
    G_DEFINE_ENUM_VALUE(EMBER_SCHEME_CHAIN, "chain"),
    G_DEFINE_ENUM_VALUE(EMBER_SCHEME_JAVA, "java"), G_DEFINE_ENUM_VALUE(EMBER_SCHEME_JS, "js"),
    G_DEFINE_ENUM_VALUE(EMBER_SCHEME_PERL, "perl"), G_DEFINE_ENUM_VALUE(EMBER_SCHEME_RED, "red"),
    G_DEFINE_ENUM_VALUE(EMBER_SCHEME_GREEN, "green"),
    G_DEFINE_ENUM_VALUE(EMBER_SCHEME_BLUE, "blue"), G_DEFINE_ENUM_VALUE(EMBER_SCHEME_AQUA, "aqua"),
    G_DEFINE_ENUM_VALUE(EMBER_SCHEME_YELLOW, "yellow"),
    G_DEFINE_ENUM_VALUE(EMBER_SCHEME_PURPLE, "purple"),
    G_DEFINE_ENUM_VALUE(EMBER_SCHEME_ORANGE, "orange"))

/* Two independent numbers from 0 to 1. */
typedef struct {
  double hue;
  double shade;
} Pick;

static Pick
pick_for(const char *text, gsize length)
{
  const guint64 hash = XXH3_64bits(text, length);

  return (Pick){ (double) (hash & 0xffff) / 0xffff, (double) ((hash >> 16) & 0xffff) / 0xffff };
}

/* Callgrind's f'2 and f'caller are f. */
static Pick
pick_for_name(const EmberPalette *self, const char *name)
{
  const gsize length = name[0] == '\0' ? 0 : 1 + strcspn(name + 1, "'");
  Pick pick = pick_for(name, length);

  if (self->seed != 0)
    return pick_for((const char *) &self->seed, sizeof self->seed);
  if (self->similar_names)
    pick.hue = 0.9 * pick_for(name, MIN(length, SIMILAR_PREFIX)).hue + 0.1 * pick.hue;
  return pick;
}

/* Neither the build folder nor a library's version changes the colour. */
static Pick
pick_for_path(const char *path)
{
  const char *name = ember_skip_folders(path);
  const char *version = strstr(name, ".so.");

  return pick_for(name, version != NULL ? (gsize) (version - name) + strlen(".so") : strlen(name));
}

static EmberColor
mix_family(const EmberPalette *self, const Family *family, Pick pick)
{
  const Band *band = self->dark ? &family->dark : &family->light;
  const double lightness =
      band->lightness[0] + pick.hue * (band->lightness[1] - band->lightness[0]);

  return ember_color_from_oklch(lightness + (pick.shade - 0.5) * 0.055, band->chroma,
                                band->hue[0] + pick.hue * (band->hue[1] - band->hue[0]));
}

static const Family *
choose_for_marks(const EmberFunctionInfo *function)
{
  if (function->flags & EMBER_FUNCTION_KERNEL)
    return &blue;
  if (function->flags & EMBER_FUNCTION_WAKER)
    return &aqua;
  return function->flags & EMBER_FUNCTION_JIT ? &green : &ember;
}

static const Family *
choose_for_java(const EmberFunctionInfo *function)
{
  static const char *const packages[] = { "java/", "javax/", "jdk/", "net/",
                                          "org/",  "com/",   "io/",  "sun/" };
  const char *name = function->name + (function->name[0] == 'L');

  if (function->flags & EMBER_FUNCTION_JIT)
    return &green;
  if (function->flags & EMBER_FUNCTION_INLINED)
    return &aqua;
  for (guint i = 0; i < G_N_ELEMENTS(packages); i++) {
    if (g_str_has_prefix(name, packages[i]))
      return &green;
  }
  if (strstr(name, ":::") != NULL)
    return &green;
  if (strstr(name, "::") != NULL)
    return &yellow;
  return function->flags & EMBER_FUNCTION_KERNEL ? &orange : &red;
}

static const Family *
choose_for_js(const EmberFunctionInfo *function)
{
  const char *slash = strchr(function->name, '/');

  if (function->flags & EMBER_FUNCTION_JIT)
    return slash != NULL ? &green : &aqua;
  if (strstr(function->name, "::") != NULL)
    return &yellow;
  if ((slash != NULL && strstr(slash, ".js") != NULL) || g_str_has_suffix(function->file, ".js"))
    return &green;
  if (strchr(function->name, ':') != NULL)
    return &aqua;
  return function->flags & EMBER_FUNCTION_KERNEL ? &orange : &red;
}

static const Family *
choose_for_perl(const EmberFunctionInfo *function)
{
  if (strstr(function->name, "::") != NULL)
    return &yellow;
  if (strstr(function->name, "Perl") != NULL || strstr(function->name, ".pl") != NULL)
    return &green;
  return function->flags & EMBER_FUNCTION_KERNEL ? &orange : &red;
}

static const Family *
choose_family(EmberScheme scheme, const EmberFunctionInfo *function)
{
  static const Family *const plain[] = {
    [EMBER_SCHEME_HOT] = &hot,       [EMBER_SCHEME_MEM] = &mem,
    [EMBER_SCHEME_IO] = &io,         [EMBER_SCHEME_WAKEUP] = &aqua,
    [EMBER_SCHEME_RED] = &red,       [EMBER_SCHEME_GREEN] = &green,
    [EMBER_SCHEME_BLUE] = &blue,     [EMBER_SCHEME_AQUA] = &aqua,
    [EMBER_SCHEME_YELLOW] = &yellow, [EMBER_SCHEME_PURPLE] = &purple,
    [EMBER_SCHEME_ORANGE] = &orange,
  };

  switch (scheme) {
  case EMBER_SCHEME_EMBER:
    return choose_for_marks(function);
  case EMBER_SCHEME_CHAIN:
    return function->flags & EMBER_FUNCTION_WAKER ? &aqua : &blue;
  case EMBER_SCHEME_JAVA:
    return choose_for_java(function);
  case EMBER_SCHEME_JS:
    return choose_for_js(function);
  case EMBER_SCHEME_PERL:
    return choose_for_perl(function);
  default:
    return plain[scheme];
  }
}

/* flamegraph.pl's dividers, and frames that nothing is known about. */
static gboolean
is_nameless(const char *name)
{
  return g_str_equal(name, "-") || g_str_equal(name, "--") ||
         g_str_equal(name, EMBER_UNKNOWN_FUNCTION) || g_str_equal(name, "[unknown]");
}

static gboolean
is_unknown_path(const char *path)
{
  return path[0] == '\0' || g_str_equal(path, "???");
}

static EmberColor
color_by_name(const EmberPalette *self, const EmberFunctionInfo *function)
{
  const EmberTheme *theme = ember_theme_get(self->dark);
  EmberColor color;

  if (is_nameless(function->name))
    return theme->neutral;
  color =
      mix_family(self, choose_family(self->scheme, function), pick_for_name(self, function->name));
  if (self->scheme == EMBER_SCHEME_EMBER && function->flags & EMBER_FUNCTION_INLINED)
    return ember_color_mix(color, theme->neutral, 0.3);
  return color;
}

EmberColor
ember_palette_function_color(const EmberPalette *self, const EmberFunctionInfo *function)
{
  const char *path = self->by == EMBER_COLOR_BY_OBJECT ? function->object : function->file;
  Pick pick;

  if (self->by == EMBER_COLOR_BY_NAME || self->by == EMBER_COLOR_BY_KIND)
    return color_by_name(self, function);
  if (is_unknown_path(path))
    return ember_theme_get(self->dark)->neutral;
  /* One hue for the path, and a slight shade for the name so that neighbours stay apart. */
  pick = pick_for_path(path);
  pick.shade = 0.2 + 0.6 * pick_for_name(self, function->name).shade;
  return mix_family(self, &wheel, pick);
}

static EmberColor
mix_kind(const EmberPalette *self, EmberFunctionKind kind, Pick pick)
{
  return kind == EMBER_KIND_UNKNOWN ? ember_theme_get(self->dark)->neutral
                                    : mix_family(self, &kinds[kind], pick);
}

EmberColor
ember_palette_kind_color(const EmberPalette *self, EmberFunctionKind kind)
{
  return mix_kind(self, kind, (Pick){ 0.5, 0.5 });
}

EmberColor
ember_palette_get_color(const EmberPalette *self, const EmberProfile *profile, guint32 function)
{
  const EmberFunctionInfo *info = &profile->functions[function];
  Pick pick;

  if (self->by != EMBER_COLOR_BY_KIND)
    return ember_palette_function_color(self, info);
  /* A slight shade for the name keeps neighbours apart. */
  pick = pick_for_name(self, info->name);
  pick.shade = 0.25 + 0.5 * pick.shade;
  return mix_kind(self, ember_profile_classify_functions(profile)[function].kind, pick);
}

EmberColor
ember_palette_change_color(const EmberPalette *self, double change)
{
  const double strength = MIN(fabs(change), 1);
  const double lightness = self->dark ? 0.385 + 0.165 * strength : 0.925 - 0.215 * strength;

  return ember_color_from_oklch(lightness, (change > 0 ? 0.165 : 0.135) * strength,
                                change > 0 ? 45 : 250);
}

EmberColor
ember_palette_group_color(const EmberPalette *self, EmberColor fill)
{
  return ember_color_mix(fill, ember_theme_get(self->dark)->neutral, 0.8);
}

EmberColor
ember_palette_fade(const EmberPalette *self, EmberColor fill)
{
  const EmberTheme *theme = ember_theme_get(self->dark);

  return ember_color_mix(fill, ember_color_mix(theme->background, theme->neutral, 0.4), 0.88);
}

gboolean
ember_palette_parse(EmberPalette *self, const char *name, GError **error)
{
  int value;

  if (ember_enum_from_nick(EMBER_TYPE_COLOR_BY, name, &value)) {
    self->by = value;
    return TRUE;
  }
  if (ember_enum_from_nick(EMBER_TYPE_SCHEME, name, &value)) {
    self->by = EMBER_COLOR_BY_NAME;
    self->scheme = value;
    return TRUE;
  }

  g_autofree char *keys = ember_enum_list_nicks(EMBER_TYPE_COLOR_BY);
  g_autofree char *schemes = ember_enum_list_nicks(EMBER_TYPE_SCHEME);
  g_autofree char *known = g_strjoin(", ", keys, schemes, NULL);

  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
              _("There are no colors called “%s”. Choose one of: %s."), name, known);
  return FALSE;
}
