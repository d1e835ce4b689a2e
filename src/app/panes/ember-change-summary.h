/* The strip above the views of a comparison: how the total changed, whether that is more than
 * noise, and the few functions that explain it. It is of use while ember_document_is_comparing().
 */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_CHANGE_SUMMARY (ember_change_summary_get_type())
G_DECLARE_FINAL_TYPE(EmberChangeSummary, ember_change_summary, EMBER, CHANGE_SUMMARY, EmberView)
