/* One line of a stack, as bpftrace, bcc and DTrace print it. */
#pragma once

#include "ember-builder.h"

typedef struct {
  EmberFunctionText function; /* its name is empty if there is only an address */
  guint64 address;            /* 0 if none was printed */
  guint32 line;
} EmberPrintedFrame;

/* These take a trimmed line. Offsets into a function are dropped. */

/* "name+12", "name+12@file.c:7", "401136 name+12 (object)", "#3 0x401136 name+0xc (object+0x1136)",
 * "[inlined] name" or an address. */
EmberPrintedFrame ember_parse_bpf_frame(EmberText line);
/* "object`name+0xc", an address, or the free text of a ustack helper. */
EmberPrintedFrame ember_parse_dtrace_frame(EmberText line);

/* Whether @word is "0x" and up to 16 hexadecimal digits. */
gboolean ember_is_printed_address(EmberText word);
