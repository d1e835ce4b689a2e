/* The details of a span or a mark: "name: value" lines for its tooltip. What would be too long for
 * one is cut, and a line without a value is left out. */
#pragma once

#include "ember-json.h"

void ember_details_append(GString *details, EmberText name, EmberText value);
/* The line is named "@outer_name.@name". */
void ember_details_append_inner(GString *details, EmberText outer_name, EmberText name,
                                EmberText value);
/* A line for a member of a JSON object, or if that is an object, one for each of its members. */
void ember_details_append_json(GString *details, const EmberJsonValue *member);

/* FALSE unless all of @value is a number. */
gboolean ember_details_parse_number(EmberText value, double *number);
