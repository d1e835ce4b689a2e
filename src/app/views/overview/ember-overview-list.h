/* The rows that show an Overview. */
#pragma once

#include "ember-overview-row.h"

/* Appends them to @list, with names as @document shows them. They borrow from @overview, which is
 * of the document's profile. */
void ember_overview_list_fill(GtkListBox *list, const EmberOverview *overview,
                              EmberDocument *document);
