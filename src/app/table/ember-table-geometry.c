#include "ember-table-geometry.h"

#include <string.h>

void
ember_fit_columns(EmberColumnFit *columns, guint n_columns, int room)
{
  for (guint i = 0; i < n_columns; i++) {
    if (columns[i].wanted && !columns[i].gives_way)
      room -= columns[i].width;
  }

  const int lacking = -room;

  for (guint i = 0; i < n_columns; i++) {
    EmberColumnFit *column = &columns[i];
    const int partner = column->needs_next && i + 1 < n_columns ? columns[i + 1].width : 0;

    column->given_up =
        column->can_shrink && lacking > 0 && lacking <= column->width / 2 ? lacking : 0;
    column->shown = column->wanted;
    if (column->wanted && column->gives_way) {
      column->shown = room >= column->width + partner;
      room = column->shown ? room - column->width : -1;
    }
  }
}

/* Separators are about half as wide as a digit, and a few signs half as wide again. */
guint
ember_count_digits(const char *text)
{
  guint halves = 0;

  for (const char *c = text; c != NULL && *c != '\0'; c = g_utf8_next_char(c))
    halves += strchr(",. ", *c) != NULL ? 1 : strchr("%+mM", *c) != NULL ? 3 : 2;
  return (halves + 2) / 2;
}

guint
ember_step_length(guint length, guint wanted, EmberRowBudget budget)
{
  const guint with_widgets = MIN(length, budget.with_widgets);

  if (wanted > length && length < budget.with_widgets)
    return length + MIN(wanted - length, budget.most_added);
  if (wanted < with_widgets && with_widgets - wanted > budget.most_dropped)
    return with_widgets - budget.most_dropped;
  return wanted;
}
