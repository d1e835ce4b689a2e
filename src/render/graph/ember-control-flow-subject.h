/* A function's control flow as something to lay out: a box for each block, and an arrow for each
 * edge. */
#pragma once

#include "ember-control-flow.h"
#include "ember-graph-layout.h"

/* @flow has a block at least. @comparison, whose candidate it is of, may be NULL. With @with_code
 * a box lists its instructions. */
EmberGraphSubject *ember_control_flow_subject_new(const EmberControlFlow *flow,
                                                  const EmberComparison *comparison,
                                                  gboolean with_code,
                                                  EmberGraphLayoutOptions options);
const EmberControlFlow *ember_control_flow_subject_get_flow(const EmberGraphSubject *self);
