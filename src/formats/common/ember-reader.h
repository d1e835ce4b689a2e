/* What a format's reader is given, and how it describes itself to the table of formats. */
#pragma once

#include "ember-load-options.h"
#include "ember-stream.h"

/* Reading a file may take this much memory, and that much more for each byte of it as it is
 * stored. Only a file that was made to explode when it is unpacked comes near. */
#define EMBER_BASE_MEMORY (256U << 20)
#define EMBER_MEMORY_PER_BYTE 200U

typedef struct _EmberFormat EmberFormat;
typedef struct _EmberJson EmberJson; /* see ember-json.h */

/* A line or column as a Profile keeps it: 0, for unknown, if @number cannot be one. */
static inline guint32
ember_to_position(gint64 number)
{
  return number > 0 && number < G_MAXUINT32 ? (guint32) number : 0;
}

typedef struct {
  const char *path; /* as the user gave it */
  EmberStream *stream;
  EmberJson *json; /* for a JSON format: before its first token; else NULL */
  EmberBuilder *builder;
  const EmberLoadOptions *options;
  GCancellable *cancellable;
  gboolean is_plain_file; /* @path is a regular file that holds just the stream's bytes */
  gboolean in_pieces;     /* the stream is one of several pieces; see find_split */
  /* The load is large, and this file can be read again: see may_defer_positions in the options. */
  gboolean may_defer_positions;
  /* A reader that counts lines itself sets this; unless it is 0, it is the place in messages. */
  guint64 line;
  /* A reader that peeks at all of its input sets this: the place, from the stream's position. */
  guint64 offset;
  /* A reader that gathers records before it gives them to the builder adds their bytes here, so
   * that they count towards the limit on memory. */
  gsize held;
  /* A reader of text counts here the lines that are not in its format. If they are many, the loader
   * refuses the file. */
  guint64 n_rejected_lines;
  /* A JSON reader that comes upon a member of another format puts it back, names that format here
   * and returns. Its work is dropped, and the other reader goes on from that member. */
  const EmberFormat *successor;

  /* Private. */
  GArray *damage;
} EmberReader;

/* Interns @text in a @pool of the reader's own, whose growth counts as held. */
const char *ember_reader_intern(EmberReader *self, EmberStrings *pool, EmberText text);

/* Notes damage that the reader goes past, as a translated phrase such as "skipped a sample with a
 * negative weight". All calls with one @format become one warning, with the file, the first
 * call's place and text, and their number. The place is the stream's line, else its offset. */
void ember_reader_warn(EmberReader *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same for what is no damage, as all costs are there and right. A gate ignores it. */
void ember_reader_advise(EmberReader *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* What @json mends or skips from now on goes to the warnings of this reader. */
void ember_reader_watch_json(EmberReader *self, EmberJson *json);

/* Sets @error to the file, the place and this cause, and returns FALSE. */
gboolean ember_reader_fail(EmberReader *self, GError **error, EmberError code, const char *format,
                           ...) G_GNUC_PRINTF(4, 5);

struct _EmberFormat {
  const char *id;    /* "callgrind", as `info` prints it */
  const char *title; /* "Callgrind", for people */
  /* How to record it so that stacks are whole and named; marked with N_(). May be NULL. */
  const char *recording_advice;

  /* Whether the input is this format, from its first 64 KiB or more, or all of it if it is
   * shorter. NULL for JSON formats. */
  gboolean (*sniff)(EmberText head);

  /* Whether a member of the top-level JSON value settles that it is this format. @string is the
   * member's value if that is a string. Members are offered as "key", those one level down as
   * "key.inner", and those of an outermost array's objects as "[].key". */
  gboolean (*claims_member)(EmberText key, EmberText string);

  /* Reads the whole input into the builder. Returns FALSE only if nothing can be used. A profile
   * without any cost is refused by the loader. */
  gboolean (*read)(EmberReader *reader, GError **error);

  /* Optional. Lets a large plain file be read in pieces on several cores: given bytes from
   * somewhere inside it, returns the offset of the first place from which read() needs nothing
   * that came before, or -1. The pieces' parts are joined by key. */
  gssize (*find_split)(EmberText window);
};

/* For the loader. */

/* The format that claims a member of the JSON in @stream, of which nothing is
 * consumed. NULL if none does, or if it is not JSON. Among the claims in the first 256 KiB the
 * earliest of @formats wins; after that, the first claim. */
const EmberFormat *ember_json_pick_format(EmberStream *stream, const EmberFormat *const *formats,
                                          gsize n_formats);
/* Takes over the damage that @piece met; it began after @n_lines lines of the same file. */
void ember_reader_take_damage(EmberReader *self, EmberReader *piece, guint64 n_lines);
/* Gives the builder one complete message for each kind of warning, the stream's first. */
void ember_reader_report_warnings(const EmberReader *self);
/* Frees the damage and the JSON parser. The stream and the builder are not the reader's. */
void ember_reader_clear(EmberReader *self);

/* The name of @path in messages. */
char *ember_describe_path(const char *path);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberReader, ember_reader_clear)
