/* Which JFR events cost what. The costs wait here until the file ends, as only then is it known
 * which events the profile has, and which of two ways to count allocations applies. */
#pragma once

#include "ember-jfr-chunk.h"

typedef struct _EmberJfrCosts EmberJfrCosts;
typedef struct _EmberJfrCostRule EmberJfrCostRule;

/* NULL if JFR events of the type with this name cost nothing. */
const EmberJfrCostRule *ember_jfr_cost_rule_find(const char *type_name);

EmberJfrCosts *ember_jfr_costs_new(EmberReader *reader);
void ember_jfr_costs_free(EmberJfrCosts *self);

void ember_jfr_costs_add(EmberJfrCosts *self, const EmberJfrChunk *chunk,
                         const EmberJfrCostRule *rule, const EmberJfrStruct *event);
/* Gives the builder its events and samples. FALSE if there are none. */
gboolean ember_jfr_costs_finish(EmberJfrCosts *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberJfrCosts, ember_jfr_costs_free)
