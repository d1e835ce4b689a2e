/* The Call Tree view: the tree as rows that open, from the roots down or from each function up. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_CALL_TREE_VIEW (ember_call_tree_view_get_type())
G_DECLARE_FINAL_TYPE(EmberCallTreeView, ember_call_tree_view, EMBER, CALL_TREE_VIEW, EmberView)
