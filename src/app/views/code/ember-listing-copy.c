#include "ember-listing-copy.h"

#include "ember-words.h"

#define GAP 2

static void
append_cell(GString *out, const EmberListingText *text, EmberGutterColumn column, const char *cell)
{
  const char *title = ember_listing_text_get_title(text, column);

  if (title == NULL)
    return;

  const glong width = MAX(g_utf8_strlen(title, -1),
                          g_utf8_strlen(ember_listing_text_get_longest(text, column), -1));

  g_string_append_printf(out, "%*s%s%*s", (int) MAX(width - g_utf8_strlen(cell, -1), 0), "", cell,
                         GAP, "");
}

/* @costs has one for each column before that of the positions. As in the gutter, 0 is blank. */
static void
append_gutter(GString *out, const EmberListingText *text, const gint64 *costs, const char *position)
{
  char buffer[EMBER_COST_TEXT_SIZE];

  for (EmberGutterColumn column = 0; column < EMBER_GUTTER_POSITION; column++)
    append_cell(out, text, column,
                costs[column] != 0
                    ? ember_listing_text_format_cost(text, buffer, column, costs[column])
                    : "");
  append_cell(out, text, EMBER_GUTTER_POSITION, position);
}

static void
end_line(GString *out)
{
  while (out->len > 0 && out->str[out->len - 1] == ' ')
    g_string_truncate(out, out->len - 1);
  g_string_append_c(out, '\n');
}

static void
append_calls(GString *out, const EmberListingText *text, guint32 id)
{
  const EmberListingRow *row = ember_listing_get_row(ember_listing_text_get_listing(text), id);

  for (guint i = 0; i < ember_count_call_rows(row); i++) {
    const EmberGutterColumn columns[] = { EMBER_GUTTER_INCLUSIVE, EMBER_GUTTER_SECOND };
    gint64 costs[EMBER_GUTTER_POSITION] = { 0 };

    for (guint j = 0; j < G_N_ELEMENTS(columns); j++) {
      if (!ember_call_row_get_cost(row, i, columns[j], &costs[columns[j]]))
        costs[columns[j]] = 0;
    }
    append_gutter(out, text, costs, "");
    g_string_append_printf(out, "→ %s\n", ember_listing_text_get_call(text, id, i));
  }
}

static void
append_row(GString *out, const EmberListingText *text, guint32 id, EmberText code)
{
  const EmberListing *listing = ember_listing_text_get_listing(text);
  const EmberListingRow *row = ember_listing_get_row(listing, id);
  const gint64 costs[EMBER_GUTTER_POSITION] = {
    [EMBER_GUTTER_INCLUSIVE] = row->entry != NULL ? row->entry->inclusive : 0,
    [EMBER_GUTTER_SELF] = row->entry != NULL ? row->entry->self : 0,
    [EMBER_GUTTER_SECOND] = ember_listing_row_get_second(row),
    [EMBER_GUTTER_CHANGE] = listing->base != NULL ? ember_listing_get_change(listing, row) : 0,
  };
  char position[EMBER_COST_TEXT_SIZE];

  append_gutter(out, text, costs,
                ember_listing_text_format_position(text, position, &row->position));
  g_string_append_len(out, code.data, (gssize) code.length);
  end_line(out);
  append_calls(out, text, id);
}

char *
ember_listing_copy_rows(const EmberListingText *text, guint32 first, guint32 end)
{
  const EmberListing *listing = ember_listing_text_get_listing(text);
  EmberText rest = { listing->text->str, listing->text->len };
  GString *out = g_string_new(NULL);

  for (EmberGutterColumn column = 0; column < EMBER_N_GUTTER_COLUMNS; column++)
    append_cell(out, text, column, ember_listing_text_get_title(text, column));
  end_line(out);
  for (guint32 id = 0; id < MIN(end, listing->rows->len); id++) {
    const EmberText code = ember_text_take_until(&rest, '\n');

    if (id >= first)
      append_row(out, text, id, code);
  }
  return g_string_free(out, FALSE);
}
