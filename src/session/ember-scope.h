/* A Scope says which parts and which stretch of time count, without referring to any one Profile,
 * so it still applies after the files have been read again. */
#pragma once

#include "ember-query.h"

/* A part that the user has switched on or off. It is found again by its file and its name, or else
 * by its numbers, because a name can change when another part is added. */
typedef struct {
  char *path;
  char *name;
  guint namesakes_before; /* how many earlier parts of that file have the same name */
  gint64 pid;
  gint64 thread;
  gint64 dump;
  gboolean active;
} EmberPartSwitch;

typedef struct {
  char *parts;      /* as ember_parts_parse() takes them; NULL for those that start active */
  GArray *switches; /* EmberPartSwitch: exceptions to that, or NULL. Never changed in place. */
  EmberTimeRange range;
} EmberScope;

#define EMBER_SCOPE_INIT ((EmberScope){ .range = EMBER_WHOLE_TIME })

void ember_scope_clear(EmberScope *self);
/* Gives @self the parts of @other, and leaves its range. */
void ember_scope_copy_parts(EmberScope *self, const EmberScope *other);
gboolean ember_scope_parts_equal(const EmberScope *a, const EmberScope *b);
/* Adds a copy of @part, to a Scope whose switches are not shared yet. */
void ember_scope_add_switch(EmberScope *self, const EmberPartSwitch *part);

/* Chooses exactly the parts of @profile that @active marks, with one byte each. A part that turns
 * up later starts as it would by itself. */
void ember_scope_choose_parts(EmberScope *self, const EmberProfile *profile, const guint8 *active);

/* Sets those bytes of @active, which has one for each part of @profile, that belong to the @n_parts
 * from @first. Numbers count from that part. Fails with EMBER_ERROR_USAGE. */
gboolean ember_scope_mark_parts(const EmberScope *self, const EmberProfile *profile, guint32 first,
                                guint32 n_parts, guint8 *active, GError **error);
/* Applies the switches on top of that. */
void ember_scope_apply_switches(const EmberScope *self, const EmberProfile *profile,
                                guint8 *active);
