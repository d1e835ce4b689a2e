/* Decimal text to and from scaled integers, exactly and whatever the locale. */
#pragma once

#include "ember-basics.h"

/* Reads all of @text as [-+]digits[.digits][e[-+]digits], multiplies it by 10 ^ @power and rounds
 * half away from zero: "1.5" microseconds with power 3 is 1500 ns. Returns FALSE if @text is no
 * such number or the result does not fit. */
gboolean ember_decimal_parse(EmberText text, int power, gint64 *value);

/* The decimal places that the number in @text needs: 2 for "1.250", 0 for "2." and "1e3". */
guint ember_decimal_count_places(EmberText text);

#define EMBER_DECIMAL_SIZE 32

/* Writes @value / 10 ^ @scale without trailing zeros, and returns @buffer. */
const char *ember_decimal_format(char buffer[EMBER_DECIMAL_SIZE], gint64 value, guint scale);

/* 10 ^ @exponent, for an exponent up to 18. */
gint64 ember_power_of_ten(guint exponent);
