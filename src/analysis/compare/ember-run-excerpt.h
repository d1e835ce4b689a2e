/* A copy of one run of a large joined Profile that holds only what the run uses. A Snapshot takes
 * time for every function of its profile, so hundreds of runs are each measured in an excerpt. */
#pragma once

#include "ember-query.h"

typedef struct {
  EmberQuery *query; /* the same question, put to the copy */
  GArray *functions; /* guint32: the original's id of each function of the copy */
} EmberRunExcerpt;

/* Whether the active parts of @query are so small a share of their profile that a copy pays. */
gboolean ember_run_excerpt_pays(const EmberQuery *query);

gboolean ember_run_excerpt_init(EmberRunExcerpt *self, const EmberQuery *query, GError **error);
void ember_run_excerpt_clear(EmberRunExcerpt *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberRunExcerpt, ember_run_excerpt_clear)
