#include "ember-gecko-stacks.h"

#include "ember-decimal.h"
#include "ember-stack-builder.h"
#include "ember-words.h"

#include <glib/gi18n.h>

void
ember_gecko_stacks_clear(EmberGeckoStacks *self)
{
  g_clear_pointer(&self->strings, ember_firefox_tables_free);
  g_clear_pointer(&self->prefixes, g_array_unref);
  g_clear_pointer(&self->frames, g_array_unref);
  g_clear_pointer(&self->places, g_array_unref);
  g_clear_pointer(&self->lines, g_array_unref);
}

/* Takes @before and the number behind it off the end of @text. */
static gboolean
take_number(EmberText *text, char before, gint64 *number)
{
  const char *found = memrchr(text->data, before, text->length);

  if (found == NULL)
    return FALSE;

  const EmberText digits = ember_text_between(found + 1, text->data + text->length);

  if (!ember_text_is_digits(digits) || !ember_decimal_parse(digits, 0, number))
    return FALSE;
  *text = ember_text_between(text->data, found);
  return TRUE;
}

/* The " (" that is still open at the end of @text, or NULL. Names and paths both hold brackets. */
static const char *
find_opening(EmberText text)
{
  gsize depth = 0;

  for (gsize at = text.length; at-- > 1;) {
    if (text.data[at] == '(' && depth == 0 && text.data[at - 1] == ' ')
      return text.data + at - 1;
    depth += (text.data[at] == ')') - (text.data[at] == '(' && depth > 0);
  }
  return NULL;
}

/* Leaves @function as it is unless its name is a place in a script. */
static void
parse_script_place(EmberFunctionText *function)
{
  EmberText text = function->name;
  gint64 last;
  gint64 line;

  if (ember_text_strip_suffix(&text, "]") && !take_number(&text, '[', &last))
    return;
  if (!ember_text_strip_suffix(&text, ")") || !take_number(&text, ':', &last))
    return;

  const gboolean has_column = take_number(&text, ':', &line);
  const char *opening = find_opening(text);

  if (opening == NULL)
    return;
  *function = (EmberFunctionText){
    .name =
        opening > text.data ? ember_text_between(text.data, opening) : EMBER_TEXT("(anonymous)"),
    .file = ember_text_between(opening + strlen(" ("), text.data + text.length),
    .line = ember_to_position(has_column ? line : last),
    .column = has_column ? ember_to_position(last) : 0,
    .flags = EMBER_FUNCTION_BY_POSITION,
  };
}

static int
compare_address(gconstpointer key, gconstpointer element)
{
  const guint64 address = *(const guint64 *) key;
  const EmberGeckoLibrary *library = element;

  return (address >= library->end) - (address < library->start);
}

static guint32
add_location(const EmberGeckoStacks *self, EmberReader *reader, const GArray *libraries,
             gint64 frame)
{
  const char *place =
      ember_firefox_tables_get_string(self->strings, ember_firefox_column_get(self->places, frame));
  EmberFunctionText function = { .name = ember_text(place) };
  guint64 address;

  if (place == NULL) {
    ember_reader_warn(reader,
                      _("a stack refers to a frame, function or name that the file does not list"));
    return ember_builder_add_unknown_location(reader->builder);
  }
  if (g_str_has_prefix(place, "0x") &&
      g_ascii_string_to_unsigned(place + strlen("0x"), 16, 0, G_MAXUINT64, &address, NULL)) {
    const EmberGeckoLibrary *library =
        libraries->len > 0
            ? bsearch(&address, libraries->data, libraries->len, sizeof *library, compare_address)
            : NULL;

    function.object = ember_text(library != NULL ? library->path : NULL);
    function.flags = EMBER_FUNCTION_UNNAMED;
  } else {
    parse_script_place(&function);
  }
  /* A label's line is one of Firefox's own sources. */
  return ember_builder_add_location_at(
      reader->builder, ember_builder_add_function(reader->builder, &function), EMBER_TEXT(""),
      function.file.length > 0 ? ember_to_position(ember_firefox_column_get(self->lines, frame))
                               : 0,
      0);
}

/* Returns -1 at a root. Callers come first in the table, which also rules out loops. */
static gint64
get_caller(const EmberGeckoStacks *self, gint64 stack)
{
  const gint64 prefix = ember_firefox_column_get(self->prefixes, stack);

  return prefix >= 0 && prefix < stack ? prefix : -1;
}

/* By stack: whether a sample is in it or below it. The others are those of markers. */
static guint8 *
find_sampled(const EmberGeckoStacks *self, guint n_stacks, const GArray *samples)
{
  guint8 *is_sampled = g_new0(guint8, n_stacks + 1);

  for (guint row = 0; row < samples->len; row++) {
    for (gint64 stack = g_array_index(samples, gint64, row);
         stack >= 0 && stack < n_stacks && !is_sampled[stack]; stack = get_caller(self, stack))
      is_sampled[stack] = TRUE;
  }
  return is_sampled;
}

guint32 *
ember_gecko_stacks_resolve(const EmberGeckoStacks *self, EmberReader *reader,
                           const GArray *libraries, const GArray *samples)
{
  const guint n_stacks = self->frames != NULL ? self->frames->len : 0;
  const guint n_frames = self->places != NULL ? self->places->len : 0;
  g_autofree guint8 *is_sampled = find_sampled(self, n_stacks, samples);
  g_autofree guint32 *nodes = g_new0(guint32, n_stacks + 1);
  /* By frame, plus one. The last is for all that are not listed. */
  g_autofree guint32 *locations = g_new0(guint32, n_frames + 1);
  guint32 *resolved = g_new0(guint32, samples->len);

  for (guint stack = 0; stack < n_stacks; stack++) {
    if (!is_sampled[stack])
      continue;

    const gint64 caller = get_caller(self, stack);
    const gint64 frame = ember_firefox_column_get(self->frames, stack);
    guint32 *location = &locations[frame >= 0 && frame < n_frames ? frame : n_frames];

    if (ember_firefox_column_get(self->prefixes, stack) >= stack)
      ember_reader_warn(reader,
                        _("a stack's caller does not come before it, so it was taken for a root"));
    if (*location == 0)
      *location = add_location(self, reader, libraries, frame) + 1;
    nodes[stack] = ember_builder_add_node(reader->builder, caller >= 0 ? nodes[caller] : EMBER_ROOT,
                                          *location - 1);
  }
  for (guint row = 0; row < samples->len; row++) {
    const gint64 stack = g_array_index(samples, gint64, row);

    if (stack >= 0 && stack < n_stacks)
      resolved[row] = nodes[stack];
    else if (stack != EMBER_FIREFOX_NULL)
      ember_reader_warn(reader, _("a sample refers to a stack that the file does not list"));
  }
  return resolved;
}
