/* Breaks costs down by labels or by the arguments of spans: each set of values becomes a part.
 *
 * What to split by is one text: names with commas between them. A backslash keeps a comma, or
 * another backslash, in a name. */
#pragma once

#include "ember-profile.h"

/* The names in @split_by, each once. NULL has none. */
GStrv ember_split_parse(const char *split_by);
/* @split_by, which may be NULL, with @name at its end. */
char *ember_split_append_name(const char *split_by, const char *name);

/* Adds to the name of a part: "file=/a", or "no file" for a @value without data. These are not
 * translated, as --parts matches them. */
void ember_split_append_value(GString *part_name, const char *name, EmberText value);

/* A copy of @profile in which the spans of all threads are parted by their arguments, the dearest
 * part first. A span that lacks an argument has the value of the span around it. A name such as
 * "Source.detail" is an argument of the spans of one function alone.
 *
 * A profile without spans and their times is returned as it is. It is an EMBER_ERROR_USAGE if no
 * span has one of the arguments. */
EmberProfile *ember_profile_split_spans(const EmberProfile *profile, const char *split_by,
                                        GError **error);
