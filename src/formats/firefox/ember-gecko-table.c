#include "ember-gecko-table.h"

/* No table is this wide. */
#define MAX_POSITIONS 16
#define PRECISE_POWER 6
#define PRECISE_ONE 1000000

typedef struct {
  EmberReader *reader;
  const EmberGeckoColumn *columns;
  gsize n_columns;
  gboolean has_schema;
  const EmberGeckoColumn *wanted[MAX_POSITIONS];
  GArray *cells[MAX_POSITIONS]; /* all precise, as the schema may be yet to come */
} Table;

static void
read_schema(Table *self, const EmberJsonValue *schema)
{
  self->has_schema = TRUE;
  for (gsize i = 0; i < self->n_columns; i++) {
    const gint64 position = ember_json_int(ember_json_get(schema, self->columns[i].name), -1);

    if (position >= 0 && position < MAX_POSITIONS)
      self->wanted[position] = &self->columns[i];
  }
}

/* Returns the first object in @row, or NULL. */
static const EmberJsonValue *
read_row(Table *self, const EmberJsonValue *row)
{
  const EmberJsonValue *cell = ember_json_first(row);
  const EmberJsonValue *object = NULL;

  for (int position = 0; position < MAX_POSITIONS; position++, cell = ember_json_next(cell)) {
    if (object == NULL && ember_json_is(cell, EMBER_JSON_OBJECT))
      object = cell;
    if (self->has_schema && self->wanted[position] == NULL)
      continue;

    const gint64 number = ember_json_scaled(cell, PRECISE_POWER, EMBER_FIREFOX_NULL);

    if (self->cells[position] == NULL)
      self->cells[position] = g_array_new(FALSE, FALSE, sizeof number);
    g_array_append_val(self->cells[position], number);
    self->reader->held += sizeof number;
  }
  return object;
}

static void
hand_over(const EmberGeckoColumn *column, GArray *cells)
{
  for (guint row = 0; !column->is_precise && row < cells->len; row++) {
    if (g_array_index(cells, gint64, row) != EMBER_FIREFOX_NULL)
      g_array_index(cells, gint64, row) /= PRECISE_ONE;
  }
  g_clear_pointer(column->values, g_array_unref);
  *column->values = g_array_ref(cells);
}

void
ember_gecko_read_table(EmberReader *reader, const EmberGeckoColumn *columns, gsize n_columns,
                       EmberFirefoxSeries *series, EmberFirefoxMarkers *markers)
{
  Table self = { reader, columns, n_columns };
  const EmberJsonValue *row;
  EmberText key;

  while (ember_json_next_member(reader->json, &key)) {
    if (ember_text_is(key, "schema")) {
      read_schema(&self, ember_json_read(reader->json));
    } else if (ember_text_is(key, "data") && ember_json_enter_array(reader->json)) {
      while ((row = ember_json_next_value(reader->json)) != NULL) {
        const EmberJsonValue *payload = read_row(&self, row);

        if (markers != NULL)
          ember_firefox_series_append_payload(series, markers, payload);
      }
    }
  }
  for (int position = 0; position < MAX_POSITIONS; position++) {
    g_autoptr(GArray) cells = self.cells[position];

    if (cells != NULL && self.wanted[position] != NULL)
      hand_over(self.wanted[position], cells);
    else if (cells != NULL)
      reader->held -= cells->len * sizeof(gint64);
  }
}
