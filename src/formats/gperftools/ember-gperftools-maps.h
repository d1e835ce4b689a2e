/* The memory map at the end of a profile in one of pprof's legacy formats, and the names that it
 * gives to the addresses. */
#pragma once

#include "ember-address-stacks.h"

/* Reads the rest of the stream as the map, and names all addresses of @stacks. Call it after the
 * last part was added. Returns FALSE if the stream has failed, and some may then have no name. */
gboolean ember_gperftools_name_addresses(EmberReader *reader, EmberAddressStacks *stacks);

/* All of @word as a hexadecimal number, with or without "0x". */
gboolean ember_gperftools_parse_hex(EmberText word, guint64 *value);

/* The recording advice of these formats, marked with N_(). */
extern const char ember_gperftools_advice[];
