/* Takes apart single lines of `perf script` output. Nothing here knows what came before a line.
 * The texts that come back are slices of it. */
#pragma once

#include "ember-basics.h"

/* "ADDRESS SYMBOL+0xOFFSET (MODULE)"; all but the address may be missing. */
typedef struct {
  guint64 address;
  EmberText symbol;
  guint64 symbol_address; /* 0 without an offset */
  EmberText module;
  gboolean inlined;
} EmberPerfFrame;

/* "COMMAND PID/TID [CPU] TIME: PERIOD EVENT: FRAME"; any field may be missing. */
typedef struct {
  EmberText command;
  EmberText ids; /* "PID/TID" or "TID" */
  gint64 pid;
  gint64 tid;
  gint64 time;   /* ns, or EMBER_NO_TIME */
  gint64 period; /* -1 if none is printed */
  EmberText event;
  EmberText frame;           /* the only frame of a sample without a call chain */
  gboolean has_padded_frame; /* set for a bare header: the frame is laid out as only perf does */
  gboolean is_bookkeeping;   /* a PERF_RECORD_ line, which is no sample */
  gboolean overflows;        /* its period does not fit */
} EmberPerfHeader;

/* "FILE:LINE", or "MODULE[ADDRESS]" where perf found none. */
typedef struct {
  EmberText file;
  guint32 line;
  gboolean inlined;
} EmberPerfSource;

gboolean ember_perf_parse_frame(EmberText line, EmberPerfFrame *frame);
gboolean ember_perf_parse_source(EmberText line, EmberPerfSource *source);

/* Whether @line holds only fields that follow a call chain, in place of the blank line. */
gboolean ember_perf_is_last_fields(EmberText line);

/* Accepts only a header that has a time, or an event behind a thread id or period. */
gboolean ember_perf_parse_header(EmberText line, EmberPerfHeader *header);
/* Reads any other line as a header too, for a file that has no such fields. */
void ember_perf_parse_bare_header(EmberText line, EmberPerfHeader *header);
