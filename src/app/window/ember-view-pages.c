#include "ember-call-graph-view.h"
#include "ember-call-tree-view.h"
#include "ember-control-flow-view.h"
#include "ember-control-flow.h"
#include "ember-flame-view.h"
#include "ember-heap-history.h"
#include "ember-machine-code-view.h"
#include "ember-overview-view.h"
#include "ember-pages.h"
#include "ember-source-view.h"
#include "ember-timeline-page.h"
#include "ember-trend-view.h"

#include <glib/gi18n.h>

#define LEAST_RUNS_FOR_TREND 3
#define FUNCTIONS_TO_TRY 1000U

static EmberPageFit
needs_feature(EmberDocument *document, EmberFeatures any_of)
{
  return ember_document_get_profile(document)->features & any_of ? EMBER_PAGE_FILLED
                                                                 : EMBER_PAGE_EMPTY;
}

static EmberPageFit
judge_timeline(EmberDocument *document)
{
  return ember_query_has_heap_history(ember_document_get_query(document))
             ? EMBER_PAGE_FILLED
             : needs_feature(document, EMBER_HAS_TIMES);
}

static EmberPageFit
judge_source(EmberDocument *document)
{
  const EmberProfile *profile = ember_document_get_profile(document);

  /* Without costs by line, a function that knows where it starts still has its source shown. */
  for (guint32 id = 0; id < MIN(profile->n_functions, FUNCTIONS_TO_TRY); id++) {
    if (profile->functions[id].line != 0)
      return EMBER_PAGE_FILLED;
  }
  return needs_feature(document, EMBER_HAS_LINES | EMBER_HAS_ADDRESSES);
}

static EmberPageFit
judge_machine_code(EmberDocument *document)
{
  return needs_feature(document, EMBER_HAS_ADDRESSES);
}

static EmberPageFit
judge_control_flow(EmberDocument *document)
{
  return ember_profile_has_control_flow(ember_document_get_profile(document)) ? EMBER_PAGE_FILLED
                                                                              : EMBER_PAGE_HIDDEN;
}

static EmberPageFit
judge_runs(EmberDocument *document)
{
  return ember_document_count_runs(document) >= LEAST_RUNS_FOR_TREND ? EMBER_PAGE_FILLED
                                                                     : EMBER_PAGE_HIDDEN;
}

const EmberPageInfo ember_view_pages[] = {
  { "flame-graph", N_("Flame Graph"), ember_flame_view_get_type },
  { "overview", N_("Overview"), ember_overview_view_get_type },
  { "treemap", N_("Treemap"), ember_treemap_view_get_type },
  { "call-tree", N_("Call Tree"), ember_call_tree_view_get_type },
  { "call-graph", N_("Call Graph"), ember_call_graph_view_get_type },
  { "timeline", N_("Timeline"), ember_timeline_page_get_type, .judge = judge_timeline },
  { "source", N_("Source"), ember_source_view_get_type, .judge = judge_source },
  { "machine-code", N_("Machine Code"), ember_machine_code_view_get_type,
    .judge = judge_machine_code },
  { "control-flow", N_("Control Flow"), ember_control_flow_view_get_type,
    .judge = judge_control_flow },
  { "runs", N_("Runs"), ember_trend_view_get_type, .judge = judge_runs },
  { NULL },
};
