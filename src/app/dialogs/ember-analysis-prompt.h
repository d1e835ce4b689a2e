/* Asks for the two options of an Analysis that are free text: the rules for renaming functions, and
 * what a comparison counts as one operation. */
#pragma once

#include "ember-document.h"

#include <adwaita.h>

#define EMBER_TYPE_ANALYSIS_PROMPT (ember_analysis_prompt_get_type())
G_DECLARE_FINAL_TYPE(EmberAnalysisPrompt, ember_analysis_prompt, EMBER, ANALYSIS_PROMPT,
                     AdwMessageDialog)

void ember_prompt_for_rename_rules(GtkWindow *parent, EmberDocument *document);
void ember_prompt_for_operations(GtkWindow *parent, EmberDocument *document);
