/* Where a function is, in words. */
#pragma once

#include "ember-profile.h"

/* In short: "shop.cpp:12 (libshop.so)". Returns the text of @buffer. */
const char *ember_describe_location(GString *buffer, const EmberFunctionInfo *function);
