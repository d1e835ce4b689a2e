/* The filters and the time range as chips that can be removed, with undo, redo, and how much of
 * the whole they leave. It takes no room until there is a filter. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_FILTER_BAR (ember_filter_bar_get_type())
G_DECLARE_FINAL_TYPE(EmberFilterBar, ember_filter_bar, EMBER, FILTER_BAR, EmberView)
