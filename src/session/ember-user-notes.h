/* What the user has written about functions and time ranges. Like an Analysis, the notes refer to
 * no Profile. They are a GArray of EmberUserNote, in the order in which they were first written,
 * with at most one for each function or range. */
#pragma once

#include "ember-query.h"

typedef struct {
  char *text;     /* UTF-8, never empty */
  char *function; /* its name; NULL in a note on a time range */
  char *file;     /* this and the next three are as in EmberFunctionInfo */
  char *object;
  guint32 line; /* 0, both, unless they are part of the function's identity */
  guint32 column;
  EmberTimeRange range; /* EMBER_WHOLE_TIME in a note on a function */
} EmberUserNote;

GArray *ember_user_notes_new(void);
GArray *ember_user_notes_copy(const GArray *notes);
gboolean ember_user_notes_equal(const GArray *a, const GArray *b);

static inline const EmberUserNote *
ember_user_notes_get(const GArray *notes, guint index)
{
  return &g_array_index(notes, EmberUserNote, index);
}

/* These return the index of the note, or EMBER_NONE. */
guint ember_user_notes_find_function(const GArray *notes, const EmberFunctionInfo *function);
guint ember_user_notes_find_range(const GArray *notes, EmberTimeRange range);

/* These add or replace the note. A @text that is NULL or blank removes it. */
void ember_user_notes_set_function(GArray *notes, const EmberFunctionInfo *function,
                                   const char *text);
void ember_user_notes_set_range(GArray *notes, EmberTimeRange range, const char *text);

/* The function of @profile that @self is on, or EMBER_NONE. It looks at every function. */
guint32 ember_user_note_find_function(const EmberUserNote *self, const EmberProfile *profile);
/* What it is on, for people: the function's name, or "1.5 s – 2 s". */
char *ember_user_note_describe(const EmberUserNote *self);

/* The type of the notes in a .ember file. */
#define EMBER_USER_NOTES_TYPE "a(sm(sssuu)xx)"

/* Floating. */
GVariant *ember_user_notes_to_variant(const GArray *notes);
/* Adds those of @variant. Two different texts on one thing are joined. */
void ember_user_notes_add_variant(GArray *notes, GVariant *variant);
