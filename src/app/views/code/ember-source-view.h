/* The Source view: the selected function's lines with their costs, one file at a time. */
#pragma once

#include "ember-code-view.h"

#define EMBER_TYPE_SOURCE_VIEW (ember_source_view_get_type())
G_DECLARE_FINAL_TYPE(EmberSourceView, ember_source_view, EMBER, SOURCE_VIEW, EmberCodeView)
