/* A Listing is a function's source or machine code laid out in rows, ready to be shown: the text,
 * the costs beside it, and a lane for each jump's arrow. It is made on a worker and then only read.
 * Its fields are public and read-only. */
#pragma once

#include "ember-comparison.h"
#include "ember-disassembly.h"
#include "ember-source-file.h"

#define EMBER_LISTING_LANES 8U

typedef struct {
  EmberPosition position; /* a line or an address; neither in a gap, or for cost that has none */
  const EmberAnnotationEntry *entry;  /* NULL if nothing happened here */
  const EmberAnnotationEntry *second; /* in a second event, or NULL */
  gint64 base;                        /* the baseline's mean inclusive cost */
  gboolean is_noise;                  /* its change from that is */
  const EmberJump *jumps;
  guint32 n_jumps;
  /* In characters: where an instruction's name begins and ends, where its operands end, and where
   * the text that is only a remark begins. */
  guint16 name_start;
  guint16 name_end;
  guint16 code_end;
  guint16 remark_start;
} EmberListingRow;

typedef struct {
  guint32 from; /* rows */
  guint32 to;
  guint lane;    /* from the text outwards; EMBER_LISTING_LANES if none was free */
  double weight; /* how often it was taken beside the most taken, from 0 to 1 */
} EmberListingArrow;

typedef struct {
  const EmberAnnotation *annotation;
  EmberDisassembly *disassembly; /* NULL for source */
  const char *file;              /* for source: its path in the profile */
  EmberSourceFile *source;       /* NULL for machine code, or if the file was not read */

  GString *text;        /* a line for each row */
  GArray *rows;         /* EmberListingRow */
  guint32 unplaced_row; /* has the cost without a line or an address; or EMBER_NONE */
  GArray *arrows;
  guint n_lanes;
  GArray
      *hot; /* EmberPosition: where 1% of the cost or more is, in all files; the heaviest first */

  const EmberAnnotation *second; /* these two are NULL until they are added */
  const EmberSnapshot *base;
  double factor;       /* turns sums over several runs into means; 1 for one run */
  double n_operations; /* that those means are of, if costs are shown per operation; else 0 */
  double calls_factor; /* turns such a sum of calls into the mean that is shown; else 1 */
} EmberListing;

/* One of the annotation's files. Takes @source; without it there are only the rows with a cost. */
EmberListing *ember_listing_new_for_source(const EmberAnnotation *annotation, const char *file,
                                           EmberSourceFile *source);
/* Reads the sources, to quote each line beside its first instruction, if there is a @finder. */
EmberListing *ember_listing_new_for_code(const EmberDisassembly *disassembly,
                                         const EmberFileFinder *finder, gboolean with_bytes);
void ember_listing_free(EmberListing *self);

/* These take costs from another annotation of the same function. The baseline's are those of the
 * file that it calls @file. */
void ember_listing_add_second(EmberListing *self, const EmberAnnotation *second);
void ember_listing_add_base(EmberListing *self, const EmberAnnotation *base, const char *file,
                            const EmberComparison *comparison);

static inline const EmberListingRow *
ember_listing_get_row(const EmberListing *self, guint32 row)
{
  return &g_array_index(self->rows, EmberListingRow, row);
}

static inline gint64
ember_listing_row_get_second(const EmberListingRow *row)
{
  return row->second != NULL ? row->second->inclusive : 0;
}

/* A cost as it is to be shown. */
gint64 ember_listing_scale(const EmberListing *self, gint64 cost);
/* The row's inclusive cost less the baseline's. */
gint64 ember_listing_get_change(const EmberListing *self, const EmberListingRow *row);

/* The row of a line or an address, or EMBER_NONE. */
guint32 ember_listing_find(const EmberListing *self, const EmberPosition *position);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberListing, ember_listing_free)
