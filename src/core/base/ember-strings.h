/* A pool of interned strings. Equal text gives the same pointer, which stays valid and unchanged
 * until the pool is freed. Bytes that are not UTF-8, NUL among them, become U+FFFD. */
#pragma once

#include "ember-basics.h"

typedef struct _EmberStrings EmberStrings;

EmberStrings *ember_strings_new(void);
/* A pool that starts with the very strings of @other, which must no longer grow. */
EmberStrings *ember_strings_new_sharing(const EmberStrings *other);
void ember_strings_free(EmberStrings *self);
const char *ember_strings_intern(EmberStrings *self, EmberText text);
/* The same with ember_hash_text() of @text done beforehand, perhaps on another thread. A prefetch
 * a little earlier spares the lookup its wait for memory. */
const char *ember_strings_intern_hashed(EmberStrings *self, EmberText text, guint32 hash);
void ember_strings_prefetch(const EmberStrings *self, guint32 hash);
/* The same for a string of any pool, without hashing or checking it again. */
const char *ember_strings_import(EmberStrings *self, const char *interned);
/* A pool numbers its strings from 0 as they come. The empty string has no number. */
guint32 ember_strings_get_number(const char *interned);
/* The bytes that the pool holds. */
gsize ember_strings_get_size(const EmberStrings *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberStrings, ember_strings_free)
