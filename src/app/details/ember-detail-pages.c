#include "ember-all-calls-view.h"
#include "ember-chain-view.h"
#include "ember-cycle-view.h"
#include "ember-durations-view.h"
#include "ember-events-view.h"
#include "ember-pages.h"
#include "ember-part-costs-view.h"

#include <glib/gi18n.h>

#define OF_PATHS (EMBER_PAGE_NEEDS_COST | EMBER_PAGE_OF_TREE | EMBER_PAGE_OF_CANDIDATE)

const EmberPageInfo ember_detail_pages[] = {
  { "durations", N_("Durations"), ember_durations_view_get_type,
    EMBER_PAGE_NEEDS_COST | EMBER_PAGE_OF_CANDIDATE },
  { "all-calls", N_("All Calls"), ember_all_calls_view_get_type, OF_PATHS },
  { "chain", N_("Chain"), ember_chain_view_get_type, OF_PATHS },
  { "parts", N_("Parts"), ember_part_costs_view_get_type },
  { "events", N_("Events"), ember_events_view_get_type,
    EMBER_PAGE_OF_CANDIDATE | EMBER_PAGE_OF_CYCLE },
  { "cycle", N_("Cycle"), ember_cycle_view_get_type,
    EMBER_PAGE_OF_CANDIDATE | EMBER_PAGE_OF_CYCLE },
  { NULL },
};
