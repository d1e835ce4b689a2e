/* A Sheet is a function's source or machine code laid out in rows, ready to be shown: the text,
 * the costs beside it, and a lane for each jump's arrow. It is made on a worker and then only read.
 * Its fields are public and read-only. */
#pragma once

#include "ember-disassembly.h"
#include "ember-source-file.h"

#define EMBER_SHEET_LANES 8U

typedef struct {
  EmberPlace place;        /* a line or an address; neither in a gap, or for cost that has none */
  const EmberSite *site;   /* NULL if nothing happened here */
  const EmberSite *second; /* in a second event, or NULL */
  gint64 base;             /* the baseline's mean inclusive cost */
  const EmberJump *jumps;
  guint32 n_jumps;
  /* In characters: where an instruction's name begins and ends, where its operands end, and where
   * the text that is only a remark begins. */
  guint16 name_start;
  guint16 name_end;
  guint16 code_end;
  guint16 remark_start;
} EmberSheetRow;

typedef struct {
  guint32 from; /* rows */
  guint32 to;
  guint lane;    /* from the text outwards; EMBER_SHEET_LANES if none was free */
  double weight; /* how often it was taken beside the most taken, from 0 to 1 */
} EmberSheetArrow;

typedef struct {
  const EmberAnnotation *annotation;
  EmberDisassembly *disassembly; /* NULL for source */
  const char *file;              /* for source: its path in the profile */
  EmberSourceFile *source;       /* NULL for machine code, or if the file was not read */

  GString *text;        /* a line for each row */
  GArray *rows;         /* EmberSheetRow */
  guint32 unplaced_row; /* has the cost without a line or an address; or EMBER_NONE */
  GArray *arrows;
  guint n_lanes;
  GArray *hot; /* EmberPlace: where 1% of the cost or more is, in all files; the heaviest first */

  const EmberAnnotation *second; /* these two are NULL until they are added */
  const EmberSnapshot *base;
  double factor; /* turns costs that are sums over several runs into means; else 1 */
} EmberSheet;

/* One of the annotation's files. Takes @source; without it there are only the rows with a cost. */
EmberSheet *ember_sheet_new_for_source(const EmberAnnotation *annotation, const char *file,
                                       EmberSourceFile *source);
/* Reads the sources, to quote each line beside its first instruction, if there is a @finder. */
EmberSheet *ember_sheet_new_for_code(const EmberDisassembly *disassembly,
                                     const EmberFileFinder *finder, gboolean with_bytes);
void ember_sheet_free(EmberSheet *self);

/* These take costs from another annotation of the same function. The baseline's are those of the
 * file that it calls @file, times @factor. */
void ember_sheet_add_second(EmberSheet *self, const EmberAnnotation *second);
void ember_sheet_add_base(EmberSheet *self, const EmberAnnotation *base, const char *file,
                          double factor);

static inline const EmberSheetRow *
ember_sheet_get_row(const EmberSheet *self, guint32 row)
{
  return &g_array_index(self->rows, EmberSheetRow, row);
}

static inline gint64
ember_sheet_row_get_second(const EmberSheetRow *row)
{
  return row->second != NULL ? row->second->inclusive : 0;
}

/* A cost as it is to be shown. */
gint64 ember_sheet_scale(const EmberSheet *self, gint64 cost);
/* The row's inclusive cost less the baseline's. */
gint64 ember_sheet_get_change(const EmberSheet *self, const EmberSheetRow *row);

/* The row of a line or an address, or EMBER_NONE. */
guint32 ember_sheet_find(const EmberSheet *self, const EmberPlace *place);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSheet, ember_sheet_free)
