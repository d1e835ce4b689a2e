/* Calls and jumps in words, the same in the window and on the command line. */
#pragma once

#include "ember-annotation.h"

/* "burn · 8,000 calls". @name is how the callee is to be shown. @factor is 1, or turns a count
 * over several runs or operations into their mean. */
char *ember_call_site_describe(const EmberCallSite *call, const char *name, double factor);

/* "taken 7,986 of 8,000", or "taken 14 times" if it is unconditional. */
char *ember_jump_describe_counts(const EmberJump *jump);
/* "to line 61, taken 7,986 of 8,000", for a jump that starts at @from. */
char *ember_jump_describe(const EmberJump *jump, const EmberPosition *from, EmberDetail detail);
