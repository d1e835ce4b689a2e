/* JavaScript or TypeScript text, laid out as engines and source maps count it, and the little
 * scanning that tells where a function begins and what it is called. Each UTF-16 unit is one byte:
 * ASCII is itself, and any other is EMBER_WIDE_UNIT. Lines and columns count from 0. */
#pragma once

#include "ember-basics.h"

#define EMBER_WIDE_UNIT '\x80'

typedef struct _EmberScript EmberScript;

EmberScript *ember_script_new(EmberText utf8);
void ember_script_free(EmberScript *self);

/* The text from this place to the end of the script, or NULL if there is no such place. The end of
 * a line is one. A NUL lies before the start, so callers may scan in both directions. */
const char *ember_script_get(const EmberScript *self, guint32 line, guint32 column);

/* The value of the last comment such as "//# sourceMappingURL=VALUE", if only comments follow it.
 */
EmberText ember_script_find_annotation(EmberText utf8, const char *name);

static inline gboolean
ember_js_is_word(char unit)
{
  return g_ascii_isalnum(unit) || unit == '_' || unit == '$' || unit == EMBER_WIDE_UNIT;
}

/* These look only a short way, so that text without an end costs no time. */

const char *ember_js_skip_blanks(const char *at);
/* The identifier or keyword that starts at @at; empty if none does. */
EmberText ember_js_get_word(const char *at);
/* The one that ends before @at and any blanks. */
EmberText ember_js_get_word_before(const char *at);
/* Whether @word is @name, which is UTF-8, as far as its units tell. */
gboolean ember_js_word_is(EmberText word, EmberText name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberScript, ember_script_free)
