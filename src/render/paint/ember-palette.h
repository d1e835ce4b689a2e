/* What colour a function has. It follows from the function's kind or from its own text and marks,
 * so it is the same in every view and every run. A palette is a plain value; a zeroed one colours
 * by name, in light. */
#pragma once

#include "ember-color.h"
#include "ember-function-kind.h"

typedef enum {
  EMBER_COLOR_BY_NAME,
  EMBER_COLOR_BY_OBJECT,
  EMBER_COLOR_BY_FILE,
  EMBER_COLOR_BY_KIND,
} EmberColorBy;

/* Its nicks are the words of the settings and of --colors. */
#define EMBER_TYPE_COLOR_BY (ember_color_by_get_type())
GType ember_color_by_get_type(void);

/* A family of colours for names. All but the first are those of flamegraph.pl. */
typedef enum {
  EMBER_SCHEME_EMBER,
  EMBER_SCHEME_HOT,
  EMBER_SCHEME_MEM,
  EMBER_SCHEME_IO,
  EMBER_SCHEME_WAKEUP,
  EMBER_SCHEME_CHAIN,
  EMBER_SCHEME_JAVA,
  EMBER_SCHEME_JS,
  EMBER_SCHEME_PERL,
  EMBER_SCHEME_RED,
  EMBER_SCHEME_GREEN,
  EMBER_SCHEME_BLUE,
  EMBER_SCHEME_AQUA,
  EMBER_SCHEME_YELLOW,
  EMBER_SCHEME_PURPLE,
  EMBER_SCHEME_ORANGE,
} EmberScheme;

#define EMBER_TYPE_SCHEME (ember_scheme_get_type())
GType ember_scheme_get_type(void);

typedef struct {
  EmberColorBy by;
  gboolean dark;
  EmberScheme scheme;     /* only when colouring by name */
  gboolean similar_names; /* names that start alike get colours that are alike */
  guint32 seed;           /* if not 0, it picks the shade in place of the name */
} EmberPalette;

/* The fill of a box or swatch. Write on it in ember_color_ink(). */
EmberColor ember_palette_get_color(const EmberPalette *self, const EmberProfile *profile,
                                   guint32 function);
/* The swatch of a legend. */
EmberColor ember_palette_kind_color(const EmberPalette *self, EmberFunctionKind kind);
/* The fill of a function that belongs to no profile, and so has no kind: its name stands in. */
EmberColor ember_palette_function_color(const EmberPalette *self,
                                        const EmberFunctionInfo *function);
/* Blue at a @change of -1, grey at 0, orange at 1: apart in all common kinds of colour blindness.
 */
EmberColor ember_palette_change_color(const EmberPalette *self, double change);
/* A group of library frames has its first function's @fill, much paler, and this before its name.
 */
EmberColor ember_palette_group_color(const EmberPalette *self, EmberColor fill);
#define EMBER_GROUP_MARK "▸ "
/* @fill, faded towards the background: for what a search does not match. */
EmberColor ember_palette_fade(const EmberPalette *self, EmberColor fill);

/* Sets the scheme, or what to colour by, from a name such as "java" or "object". Fails with
 * EMBER_ERROR_USAGE, listing the names. */
gboolean ember_palette_parse(EmberPalette *self, const char *name, GError **error);
