/* Orders a comparison's tree by how much each path changed, for lists rather than pictures. */
#pragma once

#include "ember-tree.h"

/* Takes @inner, which may be grouped. A node's weight is the size of the change of its inclusive
 * cost, or of its self cost in a bottom-up tree. Changes can cancel, so children may outweigh
 * their parent. */
EmberTree *ember_tree_new_by_change(EmberTree *inner);
