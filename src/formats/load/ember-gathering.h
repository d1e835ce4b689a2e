/* Joins the files of one folder, family or archive into one builder, and decides what to do with
 * those that are no profile, cannot be read, or repeat another. */
#pragma once

#include "ember-builder.h"
#include "ember-file-set.h"

typedef struct _EmberGathering EmberGathering;

EmberGathering *ember_gathering_new(const char *path, EmberFileSetKind kind);
void ember_gathering_free(EmberGathering *self);

/* Takes the @builder of the file @path. */
void ember_gathering_add(EmberGathering *self, const char *path, EmberBuilder *builder);
/* Takes the @failure of a file. Returns FALSE, with it as @error, if the rest is of no use. */
gboolean ember_gathering_add_failure(EmberGathering *self, GError *failure, GError **error);
/* Roughly the memory that the files so far take. */
gsize ember_gathering_get_size(const EmberGathering *self);

/* Which files repeat others shows only once all are read. If some do, this returns TRUE and forgets
 * all costs; the caller then adds the files again, but for those that are not wanted. */
gboolean ember_gathering_restart_without_copies(EmberGathering *self);
gboolean ember_gathering_wants(const EmberGathering *self, const char *path);

/* The builder of all files, or NULL if none has any cost. */
EmberBuilder *ember_gathering_finish(EmberGathering *self, GError **error);

/* Moves @builder into @into, which may be NULL, with its parts after those already there. */
void ember_join_builders(EmberBuilder **into, EmberBuilder *builder);
/* Whether any function has a self cost in @event. It needs no finished profile. */
gboolean ember_event_has_cost(const EmberProfile *profile, guint32 event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberGathering, ember_gathering_free)
