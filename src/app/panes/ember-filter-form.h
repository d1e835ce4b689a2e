/* The filters that no context menu can offer: one by regular expression, a time range by its two
 * times, collapsing recursion, pruning, and "my code only". It is made for a popover. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_FILTER_FORM (ember_filter_form_get_type())
G_DECLARE_FINAL_TYPE(EmberFilterForm, ember_filter_form, EMBER, FILTER_FORM, EmberView)
