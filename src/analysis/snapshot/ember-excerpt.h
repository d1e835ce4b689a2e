/* A copy of a few parts of a large Profile that holds only what they use. A Snapshot takes time for
 * every function of its profile, so hundreds of runs or parts are each measured in an excerpt. */
#pragma once

#include "ember-query.h"

typedef struct {
  EmberQuery *query; /* the same question, put to the copy */
  GArray *functions; /* guint32: the original's id of each function of the copy */
} EmberExcerpt;

/* Whether the active parts of @query are so small a share of their profile that a copy pays. */
gboolean ember_excerpt_pays(const EmberQuery *query);

/* Of the active parts of @query. Clear it even if this fails. */
gboolean ember_excerpt_init(EmberExcerpt *self, const EmberQuery *query, GError **error);
/* Of one @part, active or not. Its time does not depend on the other parts. */
gboolean ember_excerpt_init_part(EmberExcerpt *self, const EmberQuery *query, guint32 part,
                                 GError **error);
void ember_excerpt_clear(EmberExcerpt *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberExcerpt, ember_excerpt_clear)
