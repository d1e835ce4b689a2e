#include "ember-chain-view.h"
#include "ember-cycle-view.h"
#include "ember-events-view.h"
#include "ember-pages.h"
#include "ember-part-costs-view.h"
#include "ember-reach-view.h"

#include <glib/gi18n.h>

const EmberPageInfo ember_detail_pages[] = {
  { "all-calls", N_("All Calls"), ember_reach_view_get_type },
  { "chain", N_("Chain"), ember_chain_view_get_type },
  { "parts", N_("Parts"), ember_part_costs_view_get_type },
  { "events", N_("Events"), ember_events_view_get_type },
  { "cycle", N_("Cycle"), ember_cycle_view_get_type },
  { NULL },
};
