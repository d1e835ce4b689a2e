#include "ember-color.h"

#include <math.h>
#include <string.h>

#define BLACK 0x000000U
#define WHITE 0xffffffU
#define SOFT_BLACK 0x241a16U
#define READABLE_CONTRAST 4.5

static const EmberTheme light_theme = {
  .background = 0xffffff,
  .text = 0x2e2e32,
  .dim_text = 0x6c6c72,
  .rule = 0xdedee0,
  .neutral = 0xe6e4e2,
  .accent = 0x1c71d8,
};

static const EmberTheme dark_theme = {
  .background = 0x1e1e1e,
  .text = 0xf2f2f2,
  .dim_text = 0xa4a4a8,
  .rule = 0x3c3c3e,
  .neutral = 0x444346,
  .accent = 0x78aeed,
};

const EmberTheme *
ember_theme_get(gboolean dark)
{
  return dark ? &dark_theme : &light_theme;
}

static double
get_channel(EmberColor color, guint shift)
{
  return ((color >> shift) & 0xff) / 255.0;
}

static EmberColor
pack_channel(double value, guint shift)
{
  return (EmberColor) lrint(CLAMP(value, 0, 1) * 255) << shift;
}

static double
encode_gamma(double linear)
{
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static double
decode_gamma(double value)
{
  return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double
cube(double value)
{
  return value * value * value;
}

/* The matrices are those that define Oklab. */
EmberColor
ember_color_from_oklch(double lightness, double chroma, double hue)
{
  const double a = chroma * cos(hue * G_PI / 180);
  const double b = chroma * sin(hue * G_PI / 180);
  const double l = cube(lightness + 0.3963377774 * a + 0.2158037573 * b);
  const double m = cube(lightness - 0.1055613458 * a - 0.0638541728 * b);
  const double s = cube(lightness - 0.0894841775 * a - 1.2914855480 * b);

  return pack_channel(encode_gamma(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s), 16) |
         pack_channel(encode_gamma(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s), 8) |
         pack_channel(encode_gamma(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s), 0);
}

EmberColor
ember_color_mix(EmberColor from, EmberColor to, double amount)
{
  EmberColor mixed = 0;

  for (guint shift = 0; shift <= 16; shift += 8)
    mixed |= pack_channel(get_channel(from, shift) * (1 - amount) + get_channel(to, shift) * amount,
                          shift);
  return mixed;
}

static double
get_luminance(EmberColor color)
{
  return 0.2126 * decode_gamma(get_channel(color, 16)) +
         0.7152 * decode_gamma(get_channel(color, 8)) +
         0.0722 * decode_gamma(get_channel(color, 0));
}

double
ember_color_contrast(EmberColor first, EmberColor second)
{
  const double ratio = (get_luminance(first) + 0.05) / (get_luminance(second) + 0.05);

  return MAX(ratio, 1 / ratio);
}

EmberColor
ember_color_ink(EmberColor fill)
{
  if (ember_color_contrast(fill, SOFT_BLACK) >= READABLE_CONTRAST)
    return SOFT_BLACK;
  return ember_color_contrast(fill, WHITE) >= READABLE_CONTRAST ? WHITE : BLACK;
}

void
ember_color_set_source(cairo_t *cr, EmberColor color)
{
  cairo_set_source_rgb(cr, get_channel(color, 16), get_channel(color, 8), get_channel(color, 0));
}

const char *
ember_color_text(char buffer[EMBER_COLOR_TEXT_SIZE], EmberColor color)
{
  g_snprintf(buffer, EMBER_COLOR_TEXT_SIZE, "#%06x", color & WHITE);
  return buffer;
}

gboolean
ember_color_parse(const char *text, EmberColor *color)
{
  guint64 value = 0;

  if (text[0] != '#' || strlen(text) != EMBER_COLOR_TEXT_SIZE - 1 ||
      !g_ascii_string_to_unsigned(text + 1, 16, 0, WHITE, &value, NULL))
    return FALSE;
  *color = (EmberColor) value;
  return TRUE;
}
