/* One step of a Query's list of filters. Immutable and reference-counted. */
#pragma once

#include "ember-profile.h"

/* The kinds that match functions come first, in the order of ember-filter-form.ui, and end with
 * DROP. PRUNE stays the last of all. */
typedef enum {
  EMBER_FILTER_FOCUS, /* keep the stacks through a match, rooted at the outermost one */
  EMBER_FILTER_HIDE,  /* remove the frame: its children and self cost go to its caller */
  EMBER_FILTER_FOLD,  /* remove the frame and all below: it becomes its caller's self cost */
  EMBER_FILTER_DROP,  /* remove the stacks through a match */
  EMBER_FILTER_COLLAPSE_RECURSION,
  EMBER_FILTER_PRUNE, /* subtrees below a share are absorbed by their parent */
} EmberFilterKind;

/* Its nicks are the names of the flags: "focus", "collapse-recursion". */
#define EMBER_TYPE_FILTER_KIND (ember_filter_kind_get_type())
GType ember_filter_kind_get_type(void);

typedef enum {
  EMBER_FIELD_NAME,
  EMBER_FIELD_FILE,
  EMBER_FIELD_OBJECT,
} EmberField;

const char *ember_function_get_field(const EmberFunctionInfo *function, EmberField field);

typedef struct _EmberFilter EmberFilter;

/* @argument is a regular expression on the name, or with "file:" or "object:" in front on those;
 * a percentage for prune; NULL for collapse-recursion. Fails with EMBER_ERROR_USAGE. */
EmberFilter *ember_filter_new(EmberFilterKind kind, const char *argument, GError **error);
/* Matches the functions whose @field is exactly @text. */
EmberFilter *ember_filter_new_exact(EmberFilterKind kind, EmberField field, const char *text);
/* Matches the functions for which @matches holds; @label stands for the argument. */
EmberFilter *ember_filter_new_custom(EmberFilterKind kind, const char *label,
                                     gboolean (*matches)(const EmberFunctionInfo *function));
EmberFilter *ember_filter_ref(const EmberFilter *self);
void ember_filter_unref(EmberFilter *self);
gboolean ember_filter_equal(const EmberFilter *a, const EmberFilter *b);

EmberFilterKind ember_filter_get_kind(const EmberFilter *self);
/* The argument as people read it: "main", "object:libc.so.6", "1%" or "". */
const char *ember_filter_get_label(const EmberFilter *self);
/* What ember_filter_new_exact() was given; NULL for any other filter. */
const char *ember_filter_get_exact(const EmberFilter *self, EmberField *field);
double ember_filter_get_percent(const EmberFilter *self);
/* Its nick. */
const char *ember_filter_kind_to_string(EmberFilterKind kind);

/* Returns one byte a function, 1 for a match. Fails if the expression takes too long. */
guint8 *ember_filter_match(const EmberFilter *self, const EmberProfile *profile,
                           GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFilter, ember_filter_unref)
