/* Making an empty Profile and reaching the tables of its parts. Only the builders need it. */
#pragma once

#include "ember-profile.h"

#define EMBER_N_PART_TABLES 4

static inline EmberRows *
ember_part_get_table(EmberPartInfo *part, guint index)
{
  EmberRows *tables[EMBER_N_PART_TABLES] = { &part->samples, &part->self_costs, &part->call_costs,
                                             &part->stated_costs };

  return tables[index];
}

EmberProfile *ember_profile_new(void);
void ember_part_clear(EmberPartInfo *part);
