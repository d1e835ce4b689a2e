/* Files that people take for profiles that can be opened, and what to tell them instead. Both
 * calls return a translated explanation, or NULL. */
#pragma once

#include "ember-basics.h"

/* By a signature at the start, which no readable format shares. */
const char *ember_foreign_explain_signature(EmberText head);
/* By telling words, for a file that no reader wants. */
const char *ember_foreign_explain_content(EmberText head);
