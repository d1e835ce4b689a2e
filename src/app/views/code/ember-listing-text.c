#include "ember-listing-text.h"

#include "ember-call-site-text.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_NAME_CHARACTERS 72
#define MAX_DESCRIBED_JUMPS 8U

struct _EmberListingText {
  const EmberListing *listing;
  gboolean percent;
  gboolean percent_of_function;
  GPtrArray *calls; /* by row: a GStrv of its call rows, or NULL */
  char longest[EMBER_N_GUTTER_COLUMNS][EMBER_COST_TEXT_SIZE];
};

/* @cost is a mean of the runs. */
static const char *
write_cost(const EmberListing *listing, char buffer[EMBER_COST_TEXT_SIZE], gint64 cost,
           const EmberEvent *event, EmberCostStyle style)
{
  if (listing->n_operations > 0)
    return ember_mean_text(buffer, (double) cost / listing->n_operations, event, style);
  return ember_cost_text(buffer, cost, event, style);
}

/* The gutter. */

static const EmberSnapshot *
get_snapshot(const EmberListingText *self, EmberGutterColumn column)
{
  return (column == EMBER_GUTTER_SECOND ? self->listing->second : self->listing->annotation)
      ->snapshot;
}

static gint64
get_function_cost(const EmberListingText *self, EmberGutterColumn column)
{
  return get_snapshot(self, column)->costs[self->listing->annotation->function].inclusive;
}

const char *
ember_listing_text_get_title(const EmberListingText *self, EmberGutterColumn column)
{
  const EmberListing *listing = self->listing;

  switch (column) {
  case EMBER_GUTTER_INCLUSIVE:
    /* Translators: short for inclusive cost. */
    return _("Incl.");
  case EMBER_GUTTER_SELF:
    return _("Self");
  case EMBER_GUTTER_SECOND:
    return listing->second != NULL ? listing->second->snapshot->event->name : NULL;
  case EMBER_GUTTER_CHANGE:
    return listing->base != NULL ? _("Change") : NULL;
  default:
    return listing->disassembly != NULL ? _("Address") : _("Line");
  }
}

const char *
ember_listing_text_get_longest(const EmberListingText *self, EmberGutterColumn column)
{
  return self->longest[column];
}

const char *
ember_listing_text_format_cost(const EmberListingText *self, char buffer[EMBER_COST_TEXT_SIZE],
                               EmberGutterColumn column, gint64 cost)
{
  const EmberSnapshot *snapshot = get_snapshot(self, column);

  if (column == EMBER_GUTTER_CHANGE)
    return write_cost(self->listing, buffer, cost, snapshot->event, EMBER_COST_SIGNED);
  if (!self->percent)
    return write_cost(self->listing, buffer, ember_listing_scale(self->listing, cost),
                      snapshot->event, EMBER_COST_EXACT);
  return ember_percent_text(
      buffer, cost, self->percent_of_function ? get_function_cost(self, column) : snapshot->total,
      EMBER_COST_EXACT);
}

const char *
ember_listing_text_format_position(const EmberListingText *self, char buffer[EMBER_COST_TEXT_SIZE],
                                   const EmberPosition *position)
{
  *buffer = '\0';
  if (self->listing->disassembly != NULL && position->address != 0)
    g_snprintf(buffer, EMBER_COST_TEXT_SIZE, "%" G_GINT64_MODIFIER "x", position->address);
  else if (self->listing->disassembly == NULL && position->line != 0)
    g_snprintf(buffer, EMBER_COST_TEXT_SIZE, "%u", position->line);
  return buffer;
}

double
ember_listing_text_get_heat(const EmberListingText *self, EmberGutterColumn column, gint64 cost)
{
  const double whole = (double) get_function_cost(self, column);

  return whole != 0 ? MIN(fabs((double) cost / whole), 1) : 0;
}

/* Call rows. */

guint
ember_count_call_rows(const EmberListingRow *row)
{
  return row->entry != NULL ? MIN(row->entry->n_calls, EMBER_MAX_CALL_ROWS) : 0;
}

gboolean
ember_call_row_is_summary(const EmberListingRow *row, guint index)
{
  return index == EMBER_MAX_CALL_ROWS - 1 && row->entry->n_calls > EMBER_MAX_CALL_ROWS;
}

gboolean
ember_call_row_get_cost(const EmberListingRow *row, guint index, EmberGutterColumn column,
                        gint64 *cost)
{
  const EmberCallSite *call = &row->entry->calls[index];

  if (ember_call_row_is_summary(row, index))
    return FALSE;
  if (column == EMBER_GUTTER_INCLUSIVE) {
    *cost = call->cost;
    return !call->recursive;
  }
  for (guint32 i = 0; row->second != NULL && i < row->second->n_calls; i++) {
    const EmberCallSite *second = &row->second->calls[i];

    if (second->callee == call->callee) {
      *cost = second->cost;
      return !second->recursive && second->cost != 0;
    }
  }
  return FALSE;
}

static GStrv
describe_calls(const EmberListing *listing, const EmberListingRow *row,
               const EmberListingTextOptions *options)
{
  const guint length = ember_count_call_rows(row);
  GStrv texts = length > 0 ? g_new0(char *, length + 1) : NULL;

  for (guint i = 0; i < length; i++) {
    const EmberCallSite *call = &row->entry->calls[i];
    const guint more = row->entry->n_calls - i;
    const char *name = options->get_name(options->user_data, call->callee);
    g_autofree char *cut = ember_cut_text(name, MAX_NAME_CHARACTERS);

    texts[i] =
        ember_call_row_is_summary(row, i)
            ? g_strdup_printf(ngettext("and %u more function", "and %u more functions", more), more)
            : ember_call_site_describe(call, cut, listing->calls_factor);
  }
  return texts;
}

const char *
ember_listing_text_get_call(const EmberListingText *self, guint32 row, guint index)
{
  return ((const char *const *) g_ptr_array_index(self->calls, row))[index];
}

/* A row as a whole. */

static void
describe_costs(const EmberListing *listing, const EmberListingRow *row, GString *text)
{
  const EmberEvent *event = listing->annotation->snapshot->event;
  const EmberAnnotationEntry *entry =
      row->entry != NULL ? row->entry : &(EmberAnnotationEntry){ 0 };
  char first[EMBER_COST_TEXT_SIZE];
  char second[EMBER_COST_TEXT_SIZE];

  g_string_append_printf(text, _("Inclusive %s, self %s"),
                         write_cost(listing, first, ember_listing_scale(listing, entry->inclusive),
                                    event, EMBER_COST_NAMED),
                         write_cost(listing, second, ember_listing_scale(listing, entry->self),
                                    event, EMBER_COST_NAMED));
  if (listing->second != NULL) {
    g_string_append_c(text, '\n');
    g_string_append_printf(
        text, _("Inclusive %s"),
        write_cost(listing, first, ember_listing_scale(listing, ember_listing_row_get_second(row)),
                   listing->second->snapshot->event, EMBER_COST_NAMED));
  }
  if (listing->base != NULL) {
    g_string_append_c(text, '\n');
    g_string_append_printf(text, _("Baseline %s, change %s"),
                           write_cost(listing, first, row->base, event, EMBER_COST_NAMED),
                           write_cost(listing, second, ember_listing_get_change(listing, row),
                                      event, EMBER_COST_NAMED | EMBER_COST_SIGNED));
  }
}

char *
ember_listing_text_describe_row(const EmberListingText *self, guint32 id)
{
  const EmberListingRow *row =
      id < self->listing->rows->len ? ember_listing_get_row(self->listing, id) : NULL;
  const char *const *calls;
  GString *text;

  if (row == NULL || (row->entry == NULL && row->second == NULL && row->base == 0))
    return NULL;
  text = g_string_new(NULL);
  describe_costs(self->listing, row, text);
  for (calls = g_ptr_array_index(self->calls, id); calls != NULL && *calls != NULL; calls++)
    g_string_append_printf(text, "\n→ %s", *calls);
  for (guint32 i = 0; i < MIN(row->n_jumps, MAX_DESCRIBED_JUMPS); i++) {
    g_autofree char *jump =
        ember_jump_describe(&row->jumps[i], &row->position, self->listing->annotation->detail);

    g_string_append_printf(text, "\n↷ %s", jump);
  }
  return g_string_free(text, FALSE);
}

/* Making one. */

/* The largest cost need not have the longest text: 999.0 ms is less than 1.000 s. */
static void
keep_longer(EmberListingText *self, EmberGutterColumn column, const char *text)
{
  if (g_utf8_strlen(text, -1) > g_utf8_strlen(self->longest[column], -1))
    g_strlcpy(self->longest[column], text, sizeof self->longest[column]);
}

static void
measure_cost(EmberListingText *self, EmberGutterColumn column, gint64 cost)
{
  char buffer[EMBER_COST_TEXT_SIZE];

  if (cost != 0)
    keep_longer(self, column, ember_listing_text_format_cost(self, buffer, column, cost));
}

static void
measure_row(EmberListingText *self, const EmberListingRow *row)
{
  char buffer[EMBER_COST_TEXT_SIZE];
  gint64 cost;

  keep_longer(self, EMBER_GUTTER_POSITION,
              ember_listing_text_format_position(self, buffer, &row->position));
  if (row->entry != NULL) {
    measure_cost(self, EMBER_GUTTER_INCLUSIVE, row->entry->inclusive);
    measure_cost(self, EMBER_GUTTER_SELF, row->entry->self);
  }
  for (guint i = 0; i < ember_count_call_rows(row); i++) {
    if (ember_call_row_get_cost(row, i, EMBER_GUTTER_INCLUSIVE, &cost))
      measure_cost(self, EMBER_GUTTER_INCLUSIVE, cost);
  }
  if (self->listing->second != NULL)
    measure_cost(self, EMBER_GUTTER_SECOND, ember_listing_row_get_second(row));
  if (self->listing->base != NULL)
    measure_cost(self, EMBER_GUTTER_CHANGE, ember_listing_get_change(self->listing, row));
}

EmberListingText *
ember_listing_text_new(const EmberListing *listing, const EmberListingTextOptions *options)
{
  EmberListingText *self = g_new0(EmberListingText, 1);

  self->listing = listing;
  self->percent = options->percent;
  self->percent_of_function = options->percent_of_function;
  self->calls = g_ptr_array_new_full(listing->rows->len, (GDestroyNotify) g_strfreev);
  for (guint32 id = 0; id < listing->rows->len; id++) {
    g_ptr_array_add(self->calls,
                    describe_calls(listing, ember_listing_get_row(listing, id), options));
    measure_row(self, ember_listing_get_row(listing, id));
  }
  return self;
}

void
ember_listing_text_free(EmberListingText *self)
{
  g_ptr_array_unref(self->calls);
  g_free(self);
}

const EmberListing *
ember_listing_text_get_listing(const EmberListingText *self)
{
  return self->listing;
}
