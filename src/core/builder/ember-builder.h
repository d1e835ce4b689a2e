/* Builds a Profile. This header has what all formats share: events, parts, functions. Costs come
 * in through ember-stack-builder.h, ember-span-builder.h or ember-graph-builder.h.
 *
 * No call here fails. Past a limit or on overflow the builder keeps the first error, goes on
 * returning usable ids, and reports the error when it is finished. One thread at a time. */
#pragma once

#include "ember-profile.h"

typedef struct _EmberBuilder EmberBuilder;

/* Detail that costs time and memory, and that only some views need. The builder drops what is
 * not wanted, so a reader asks only to save itself work. */
typedef enum {
  EMBER_KEEP_TIMES = 1 << 0,     /* each sample's time, each span's arguments, and series */
  EMBER_KEEP_POSITIONS = 1 << 1, /* costs by line and address */
  EMBER_KEEP_ALL = EMBER_KEEP_TIMES | EMBER_KEEP_POSITIONS,
  EMBER_KEEP_SPANS = 1 << 2, /* EMBER_KEEP_TIMES, but only in a file of spans */
} EmberKeep;

/* A function as a reader sees it; the fields are those of EmberFunctionInfo. */
typedef struct {
  EmberText name;
  EmberText file;
  EmberText object;
  guint32 line;
  guint32 column;
  EmberFunctionFlags flags;
} EmberFunctionText;

EmberBuilder *ember_builder_new(EmberKeep keep);
/* A builder for a changed copy of @profile. It keeps all detail, and shares its strings. */
EmberBuilder *ember_builder_new_sharing(const EmberProfile *profile);
void ember_builder_free(EmberBuilder *self);
gboolean ember_builder_keeps(const EmberBuilder *self, EmberKeep keep);
/* Turns EMBER_KEEP_SPANS into EMBER_KEEP_TIMES. A reader of spans calls it before it asks. */
void ember_builder_expect_spans(EmberBuilder *self);

/* The profile so far. The caller may set format, command, producer, features, default_event and
 * the descriptive fields of events and parts, with strings from ember_builder_intern(). Its
 * arrays move as they grow. */
EmberProfile *ember_builder_get_profile(EmberBuilder *self);
const char *ember_builder_intern(EmberBuilder *self, EmberText text);

/* Roughly the memory that the profile takes so far, without its packed cost lines. */
gsize ember_builder_get_size(const EmberBuilder *self);

/* The first failure so far, or NULL. */
const GError *ember_builder_get_error(const EmberBuilder *self);
void ember_builder_fail(EmberBuilder *self, EmberError code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void ember_builder_fail_overflow(EmberBuilder *self);

void ember_builder_add_note(EmberBuilder *self, EmberText name, EmberText value);
void ember_builder_add_formula(EmberBuilder *self, EmberText name, EmberText title,
                               EmberText formula);
/* A warning that leaves the costs sound, and one that does not. Both take a complete message. */
void ember_builder_add_warning(EmberBuilder *self, const char *message);
void ember_builder_add_damage(EmberBuilder *self, const char *message);

/* Finds the event with this name and unit or adds it; ids count up from 0. A name that is taken
 * by another unit gets the unit added in brackets. */
guint32 ember_builder_add_event(EmberBuilder *self, EmberText name, const char *unit);
/* Raises the event's scale to @scale, and multiplies the costs stored so far to match. */
void ember_builder_raise_scale(EmberBuilder *self, guint32 event, guint scale);
/* Sets the costs that @part has so far in @event to 0. */
void ember_builder_clear_costs(EmberBuilder *self, guint32 part, guint32 event);
/* Reads a decimal number as a cost of @event, raising its scale if the fraction needs it. Returns
 * FALSE if @text is not a number or is too large. */
gboolean ember_builder_parse_cost(EmberBuilder *self, guint32 event, EmberText text, gint64 *cost);

/* Finds the part with @key or adds it. The key is never shown; an empty one always adds. A part
 * whose name stays empty is named after its pid, thread and dump, or its file. */
guint32 ember_builder_add_part(EmberBuilder *self, EmberText key);
EmberPartInfo *ember_builder_get_part(EmberBuilder *self, guint32 part);
/* Gives the parts so far a reference to @objects, which is from ember_object_infos_new(). */
void ember_builder_set_objects(EmberBuilder *self, GArray *objects);
/* Orders the parts by pid, dump, then thread. Their ids change, so this comes after all costs. */
void ember_builder_sort_parts(EmberBuilder *self);

/* Find or add a function. Flags add up, and the first known line stays. An empty name is
 * EMBER_UNKNOWN_FUNCTION, and "(idle)" and its like get EMBER_FUNCTION_IDLE. The second form takes
 * strings from ember_builder_intern(). */
guint32 ember_builder_add_function(EmberBuilder *self, const EmberFunctionText *function);
guint32 ember_builder_add_interned_function(EmberBuilder *self, const EmberFunctionInfo *function);

/* The function with this identity and an interned name that is not empty, or EMBER_NONE. */
guint32 ember_builder_find_function(EmberBuilder *self, const EmberFunctionInfo *function);

/* Frees the builder and returns its profile, or NULL with the builder's error. */
EmberProfile *ember_builder_finish(EmberBuilder *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberBuilder, ember_builder_free)
