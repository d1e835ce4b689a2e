#include "ember-function-columns.h"

#include "ember-cell-change.h"
#include "ember-location-column.h"

#include <glib/gi18n.h>

static void
fill_cycle_name(const EmberCycle *cycle, EmberCellContent *content)
{
  g_autofree char *name = ember_cycle_get_name(cycle);

  g_strlcpy(content->buffer, name, sizeof content->buffer);
  g_string_printf(content->scratch, ngettext("%'u function", "%'u functions", cycle->n_members),
                  cycle->n_members);
  content->text = content->buffer;
  content->tone = EMBER_TONE_STRONG;
  content->detail = content->scratch->str;
  content->tooltip =
      _("A cycle is a group of functions that call each other. Their inclusive costs would count "
        "the same work again and again, so each member shows only its own cost and its calls out "
        "of the cycle, and this row is their sum.");
}

static void
fill_words(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberFunctionColumns *self = owner;
  g_autoptr(EmberFunction) function = g_list_model_get_item(G_LIST_MODEL(self->list), row);
  const EmberSnapshotSet *snapshots = ember_function_list_get_snapshots(self->list);
  const guint32 id = ember_function_get_id(function);

  if (id == EMBER_NONE) {
    if (column == EMBER_SORT_BY_NAME)
      fill_cycle_name(ember_function_get_cycle(function), content);
  } else if (column == EMBER_SORT_BY_NAME) {
    ember_cell_set_function(content, self->document, snapshots->snapshot, id);
    if (snapshots->comparison != NULL)
      ember_cell_set_status(content, ember_comparison_get_change(snapshots->comparison, id).status);
  } else {
    ember_cell_set_location(content, &snapshots->snapshot->profile->functions[id]);
  }
}

static void
fill_change(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberFunctionColumns *self = owner;
  g_autoptr(EmberFunction) function = g_list_model_get_item(G_LIST_MODEL(self->list), row);
  const EmberComparison *comparison = ember_function_list_get_snapshots(self->list)->comparison;
  EmberFunctionChange both;

  if (comparison == NULL)
    return;
  both = ember_comparison_get_change(comparison, ember_function_get_id(function));
  ember_cell_set_compared(content, comparison,
                          self->measure == EMBER_MEASURE_SELF ? &both.self : &both.inclusive,
                          column);
}

static gint64
choose_whole(EmberFunctionColumns *self, const EmberSnapshot *snapshot, int column)
{
  const gint64 parent = column == EMBER_SORT_BY_SELF          ? self->parent_cost
                        : column == EMBER_SORT_BY_SECOND_SELF ? self->second_parent_cost
                                                              : 0;

  return parent != 0 && ember_display_options_get_percent_of_parent(
                            ember_document_get_display(self->document))
             ? parent
             : snapshot->total;
}

static void
fill_number(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberFunctionColumns *self = owner;
  g_autoptr(EmberFunction) function = g_list_model_get_item(G_LIST_MODEL(self->list), row);
  const EmberSnapshotSet *snapshots = ember_function_list_get_snapshots(self->list);
  const gboolean second =
      column == EMBER_SORT_BY_SECOND_INCLUSIVE || column == EMBER_SORT_BY_SECOND_SELF;
  const EmberSnapshot *snapshot = second ? snapshots->second : snapshots->snapshot;
  const EmberCosts costs =
      second ? ember_function_get_second_costs(function) : ember_function_get_costs(function);

  if (column == EMBER_SORT_BY_CALLS)
    ember_cell_set_count(content, costs.calls);
  else if (snapshot != NULL)
    ember_cell_set_cost(content, self->document, snapshot->event,
                        column == EMBER_SORT_BY_SELF || column == EMBER_SORT_BY_SECOND_SELF
                            ? costs.self
                            : costs.inclusive,
                        choose_whole(self, snapshot, column));
}

void
ember_function_columns_add(EmberFunctionColumns *self)
{
  const char *inclusive = _("Inclusive cost: that of the function and of all that it calls.");
  const char *own = _("Self cost: that of the function’s own code, without what it calls.");
  const EmberColumn columns[] = {
    /* Translators: short for "inclusive cost", above a narrow column. */
    { EMBER_SORT_BY_INCLUSIVE, _("Incl."), inclusive, EMBER_CELL_NUMBER, 7, FALSE, TRUE,
      fill_number },
    { EMBER_SORT_BY_SELF, _("Self"), own, EMBER_CELL_NUMBER, 7, FALSE, TRUE, fill_number },
    { EMBER_SORT_BY_SECOND_INCLUSIVE, "", inclusive, EMBER_CELL_NUMBER, 7, FALSE, TRUE,
      fill_number },
    { EMBER_SORT_BY_SECOND_SELF, "", own, EMBER_CELL_NUMBER, 7, FALSE, TRUE, fill_number,
      .gives_way = TRUE },
    { EMBER_SORT_BY_CALLS, _("Calls"), _("How often it was called, by itself too."),
      EMBER_CELL_NUMBER, 4, FALSE, TRUE, fill_number, .gives_way = TRUE },
    { EMBER_SORT_BY_CHANGE, _("Change"), _("The candidate’s cost less the baseline’s."),
      EMBER_CELL_NUMBER, 7, FALSE, TRUE, fill_change },
    { EMBER_SORT_BY_RELATIVE_CHANGE, _("Relative"), _("The change as a share of the baseline."),
      EMBER_CELL_NUMBER, 6, FALSE, TRUE, fill_change },
    { EMBER_SORT_BY_NAME, _("Function"), NULL, EMBER_CELL_TEXT, 16, TRUE, TRUE, fill_words },
    { EMBER_SORT_BY_BASE, _("Baseline"), NULL, EMBER_CELL_NUMBER, 6, FALSE, TRUE, fill_change,
      .gives_way = TRUE, .needs_next = TRUE },
    { EMBER_SORT_BY_CANDIDATE, _("Candidate"), NULL, EMBER_CELL_NUMBER, 6, FALSE, TRUE, fill_change,
      .gives_way = TRUE },
    { EMBER_SORT_BY_LOCATION, _("Location"), _("Its source file, and its program or library."),
      EMBER_CELL_TEXT, 12, FALSE, TRUE, fill_words, .gives_way = TRUE },
  };

  for (guint i = 0; i < G_N_ELEMENTS(columns); i++) {
    ember_table_add_column(self->table, &columns[i], self);
    if (columns[i].id > EMBER_SORT_BY_LOCATION)
      ember_table_set_column_visible(self->table, columns[i].id, FALSE);
  }
}

void
ember_function_columns_choose(EmberFunctionColumns *self)
{
  const EmberSnapshotSet *snapshots = ember_function_list_get_snapshots(self->list);
  const gboolean plain = snapshots->comparison == NULL;
  const gboolean second = plain && snapshots->second != NULL;
  const gboolean shown[] = {
    [EMBER_SORT_BY_INCLUSIVE] = plain,
    [EMBER_SORT_BY_SELF] = plain,
    [EMBER_SORT_BY_CALLS] = plain && snapshots->snapshot->has_calls,
    [EMBER_SORT_BY_NAME] = TRUE,
    [EMBER_SORT_BY_LOCATION] = ember_profile_has_locations(snapshots->snapshot->profile),
    [EMBER_SORT_BY_SECOND_INCLUSIVE] = second,
    [EMBER_SORT_BY_SECOND_SELF] = second,
    [EMBER_SORT_BY_BASE] = !plain,
    [EMBER_SORT_BY_CANDIDATE] = !plain,
    [EMBER_SORT_BY_CHANGE] = !plain,
    [EMBER_SORT_BY_RELATIVE_CHANGE] = !plain,
  };

  for (int column = 0; column < (int) G_N_ELEMENTS(shown); column++)
    if (column != EMBER_SORT_BY_COST_PER_CALL && column != EMBER_SORT_BY_HEAT)
      ember_table_set_column_visible(self->table, column, shown[column]);
  if (second) {
    /* Translators: %s is an event, as in "D1mr Incl.". */
    g_autofree char *inclusive = g_strdup_printf(_("%s Incl."), snapshots->second->event->name);
    /* Translators: %s is an event, as in "D1mr Self". */
    g_autofree char *own = g_strdup_printf(_("%s Self"), snapshots->second->event->name);

    ember_table_set_column_title(self->table, EMBER_SORT_BY_SECOND_INCLUSIVE, inclusive);
    ember_table_set_column_title(self->table, EMBER_SORT_BY_SECOND_SELF, own);
  }
}
