/* An Analysis is the one record of what the user has asked for: which files, how to read them, and
 * what to count. It refers to no Profile, so it outlasts a reload. The command line's flags and the
 * window's controls only edit it. ember-inputs.h reads its files, and ember-resolution.h applies
 * the rest to what was read.
 *
 * It is a plain value that owns its fields. A new field belongs to one aspect, and takes a line in
 * ember_analysis_free(), ember_analysis_compare() and ember_analysis_take(), and
 * one in ember-saved-record.c. */
#pragma once

#include "ember-comparison.h"
#include "ember-load-options.h"
#include "ember-my-code.h"
#include "ember-renaming.h"
#include "ember-saved-file.h"
#include "ember-scope.h"

typedef struct {
  guint id; /* unique in its Analysis, and the same in every copy */
  char *name;
  EmberSideId side;
  GStrv paths;
  /* The paths may be several runs. Reading them decides that, as ember_find_runs() says. */
  gboolean is_unsorted;
  /* Once its path has turned out to be a .ember file: that file as it was then, and which of its
   * runs this is; else NULL. Saving in its place may give the file other runs. */
  EmberSavedFile *saved;
  guint saved_run;
  gboolean is_restored; /* the Analysis itself came from that file */
} EmberRun;

/* The groups of fields that are compared and copied together. */
typedef enum {
  EMBER_ASPECT_RUNS = 1 << 0, /* which there are; taking them brings their names and sides too */
  EMBER_ASPECT_RUN_NAMES = 1 << 1,
  EMBER_ASPECT_SIDES = 1 << 2,
  EMBER_ASPECT_READING = 1 << 3,
  EMBER_ASPECT_NAMING = 1 << 4,
  EMBER_ASPECT_EVENTS = 1 << 5,
  EMBER_ASPECT_PARTS = 1 << 6,
  EMBER_ASPECT_RANGE = 1 << 7,
  EMBER_ASPECT_BASE_SCOPE = 1 << 8,
  EMBER_ASPECT_FILTERS = 1 << 9,
  EMBER_ASPECT_MY_CODE = 1 << 10,
  EMBER_ASPECT_COUNTING = 1 << 11,
  EMBER_ASPECT_SEARCH = 1 << 12, /* it counts from the next load on */
  EMBER_ASPECTS_ALL = (1 << 13) - 1,
  /* A change of these makes another Profile. */
  EMBER_ASPECTS_INPUTS = EMBER_ASPECT_RUNS | EMBER_ASPECT_READING | EMBER_ASPECT_NAMING,
  /* These belong to no profile, so they stay when another one is opened. */
  EMBER_ASPECTS_PREFERENCES =
      EMBER_ASPECT_SEARCH | EMBER_ASPECT_NAMING | EMBER_ASPECT_MY_CODE | EMBER_ASPECT_COUNTING,
} EmberAspects;

typedef struct {
  GArray *runs; /* EmberRun. With several, the baseline's are compared with the candidate's. */

  /* Reading: as in EmberLoadOptions. */
  EmberGranularity granularity;
  EmberTags tags;
  char *split_by;
  char *executable;
  GStrv source_maps; /* as in ember-source-mapping.h; never NULL */

  /* Search, but for fold_inlined, which is reading. It owns the lists. */
  EmberSymbolOptions symbols;

  /* Naming. */
  EmberRenaming renaming;
  GStrv rename_rules; /* as in ember-rename-rules.h; never NULL */

  /* Events. */
  char *event;        /* NULL for the profile's default */
  char *second_event; /* NULL for none */

  EmberScope scope;
  /* The baseline has parts and a range of its own. With one run, that makes it a comparison of two
   * pieces of that run. */
  gboolean has_base_scope;
  EmberScope base_scope;

  GPtrArray *filters; /* EmberFilter, in the order that they apply */
  EmberMyCode my_code;

  /* Counting. */
  GStrv definitions; /* derived events, each "Name = Ir + 10 L1m"; never NULL */
  gboolean find_cycles;
  double cycle_cut;
  gboolean normalized; /* every run is scaled to the same total */
  char *per;           /* as in EmberCompareOptions; NULL for whole runs */
} EmberAnalysis;

/* The nicks of these two are the words of --granularity and --tags. */
#define EMBER_TYPE_GRANULARITY (ember_granularity_get_type())
GType ember_granularity_get_type(void);
#define EMBER_TYPE_TAGS (ember_tags_get_type())
GType ember_tags_get_type(void);

/* No runs, and the defaults for everything else. */
EmberAnalysis *ember_analysis_new(void);
EmberAnalysis *ember_analysis_copy(const EmberAnalysis *self);
void ember_analysis_free(EmberAnalysis *self);

/* The aspects in which the two differ; 0 if they are equal. */
EmberAspects ember_analysis_compare(const EmberAnalysis *a, const EmberAnalysis *b);
/* Makes @self equal to @other in @aspects. Names and sides go to the runs with the same id. */
void ember_analysis_take(EmberAnalysis *self, const EmberAnalysis *other, EmberAspects aspects);

/* Whether there are several runs or a baseline within one, even if a side is empty. */
gboolean ember_analysis_compares(const EmberAnalysis *self);

static inline EmberRun *
ember_analysis_get_run(const EmberAnalysis *self, guint index)
{
  return &g_array_index(self->runs, EmberRun, index);
}

/* Adds one run that is made of all @paths. A baseline goes before the candidates, because the last
 * run gives functions their files and lines. */
void ember_analysis_add_run(EmberAnalysis *self, const char *const *paths, EmberSideId side);
/* The same for paths that may be several runs. */
void ember_analysis_add_runs(EmberAnalysis *self, const char *const *paths, EmberSideId side);
/* Puts @runs, which are GStrvs of paths, in the place of the unsorted run at @index. */
void ember_analysis_split_run(EmberAnalysis *self, guint index, const GPtrArray *runs);
/* The index of the run with @id, or EMBER_NONE. */
guint ember_analysis_find_run(const EmberAnalysis *self, guint id);
/* The index of the last candidate, or of the last run if none is a candidate. */
guint ember_analysis_find_last_candidate(const EmberAnalysis *self);

/* Adds those of @definitions whose event @self does not define. */
void ember_analysis_add_definitions(EmberAnalysis *self, GStrv definitions);

/* Replaces one of the strings of an Analysis with a copy of @text, which may be NULL. */
void ember_analysis_set_text(char **field, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberAnalysis, ember_analysis_free)
