/* EmberMatchLabel says what share of the total a search matches. It is hidden without a search. */
#pragma once

#include "ember-document.h"

#include <adwaita.h>

#define EMBER_TYPE_MATCH_LABEL (ember_match_label_get_type())
G_DECLARE_FINAL_TYPE(EmberMatchLabel, ember_match_label, EMBER, MATCH_LABEL, AdwBin)

/* Measures the search of the ready @document on a worker. */
void ember_match_label_update(EmberMatchLabel *self, EmberDocument *document);
