/* The Profile: everything that was read, as plain arrays. It never changes once built, so any
 * thread may read it. Its fields are public and read-only. Strings are valid UTF-8, never NULL
 * unless said, and interned: within one profile, equal text is the same pointer. */
#pragma once

#include "ember-object-info.h"
#include "ember-paths.h"
#include "ember-rows.h"
#include "ember-series.h"
#include "ember-strings.h"

#define EMBER_UNKNOWN_FUNCTION "(unknown)"

/* Units that the program understands. Any other is shown as the profile wrote it. */
#define EMBER_UNIT_NANOSECONDS "ns"
#define EMBER_UNIT_BYTES "bytes"
#define EMBER_UNIT_SAMPLES "samples"
#define EMBER_UNIT_COUNT "count"

/* How much an event's costs vary between runs that do the same work. Where costs of two kinds are
 * joined, the later one here holds. Counts of calls are always exact. */
typedef enum {
  EMBER_ACCURACY_UNKNOWN,  /* only while a file is being read */
  EMBER_ACCURACY_EXACT,    /* every occurrence was counted, as by Callgrind */
  EMBER_ACCURACY_MEASURED, /* a clock was read, or the file does not say how it sampled */
  EMBER_ACCURACY_SAMPLED,  /* a cost of n periods has a variance of about n periods squared */
} EmberAccuracy;

/* How an event's costs combine over time and over files; ember-held.h applies it. Where costs of
 * two kinds are joined, the later one here holds. */
typedef enum {
  EMBER_EVENT_SUM, /* it always adds up: time, samples, allocations */
  /* Bytes that were allocated, which add up too. Each row lasts until its blocks were freed, and
   * that gives the LEAKED and PEAK events of its part a value for any time range. */
  EMBER_EVENT_BLOCKS,
  EMBER_EVENT_LEAKED, /* held when a recording ended: it adds up over processes */
  EMBER_EVENT_HELD,   /* held when a snapshot was taken: the snapshots of a process do not add up */
  EMBER_EVENT_PEAK,   /* held at the highest point of a process: no two peaks add up */
} EmberEventKind;

/* What a heap profiler counts the age of a process in. */
typedef enum {
  EMBER_CLOCK_NONE,
  EMBER_CLOCK_NANOSECONDS,
  EMBER_CLOCK_INSTRUCTIONS,
  EMBER_CLOCK_BYTES, /* allocated and freed so far */
} EmberClock;

typedef struct {
  const char *name;
  const char *title; /* a longer name, or "" */
  const char *unit;
  guint scale; /* a stored cost is the true one times 10 ^ scale */
  /* For display only: the length of one count of a time that is not kept in ns, else 0. */
  gint64 tick_ns;
  /* The cost accrues evenly from a sample's start to its end, so a time range clips it. Any
   * other cost counts where its sample starts. */
  gboolean elapses;
  EmberAccuracy accuracy;
  /* If it is sampled, else 0: the cost of one sample, in the units of a stored cost, and the number
   * of samples. Of uneven samples it is the cost of even ones that would be as uncertain. */
  double period;
  double n_samples;
  EmberEventKind kind;
} EmberEvent;

/* A derived event, such as "CEst" with the formula "Ir + 10 L1m". */
typedef struct {
  const char *name;
  const char *title;
  const char *formula;
} EmberFormula;

typedef enum {
  EMBER_FUNCTION_BY_POSITION = 1 << 0, /* line and column are part of its identity */
  EMBER_FUNCTION_KERNEL = 1 << 1,
  EMBER_FUNCTION_JIT = 1 << 2,
  EMBER_FUNCTION_INLINED = 1 << 3,
  EMBER_FUNCTION_WAKER = 1 << 4,
  EMBER_FUNCTION_DART = 1 << 5,
  EMBER_FUNCTION_NATIVE = 1 << 6,
  EMBER_FUNCTION_STUB = 1 << 7,
  EMBER_FUNCTION_TAG = 1 << 8,
  EMBER_FUNCTION_COLLECTED = 1 << 9,
  EMBER_FUNCTION_OPTIMIZED = 1 << 10,
  EMBER_FUNCTION_LIBRARY = 1 << 11,      /* the profile says that it is not the user's code */
  EMBER_FUNCTION_WANTS_HIDING = 1 << 12, /* Python's __tracebackhide__ */
  EMBER_FUNCTION_IDLE = 1 << 13,         /* it stands for doing nothing, as V8's "(idle)" does */
  EMBER_FUNCTION_UNNAMED = 1 << 14,   /* no symbol was found, so its name is made of an address */
  EMBER_FUNCTION_SHORTENED = 1 << 15, /* its name leaves out what its other name has */
} EmberFunctionFlags;

typedef struct {
  const char *name;
  const char *file;   /* "" if unknown */
  const char *object; /* "" if unknown */
  guint32 line;       /* where it is defined, from 1; 0 if unknown */
  guint32 column;
  EmberFunctionFlags flags;
  guint32 entry; /* the low bits of its first address, as its locations count; 0 if unknown */
  /* A reader that knows "f(int)" gives that as the name, and "f" here; else this is NULL. In a
   * finished profile the two are swapped, unless two functions of an object would look alike. */
  const char *other_name;
} EmberFunctionInfo;

/* A position in a function. */
typedef struct {
  guint32 function;
  guint32 line;     /* from 1; 0 if unknown */
  const char *file; /* the file of that line */
  guint64 address;  /* 0 if unknown */
} EmberLocation;

typedef struct {
  guint32 caller;
  guint32 callee;
} EmberEdge;

/* Ticks at one location that belong to no single sample: V8's line ticks, Dart's address ticks.
 * They say how a function's cost is spread inside it, and add nothing to any total. */
typedef struct {
  guint32 location;
  gint64 self;
  gint64 inclusive;
} EmberLocationCost;

typedef struct _EmberCostLines EmberCostLines;

/* One thread, process, dump or file. It holds either samples or a graph. */
typedef struct {
  const char *name;
  const char *path;    /* the file that it came from */
  const char *trigger; /* why it was dumped, or "" */
  const char *program; /* what its process ran, without folders or arguments; or "" */
  /* Where it ran, as far as its file says; else "". Unlike its name, these have no ids in them. */
  const char *host;
  const char *process_name;
  const char *thread_name;
  gint64 pid; /* these three are 0 if unknown */
  gint64 thread;
  gint64 dump;
  guint32 run; /* which run of a comparison it belongs to; else 0 */
  gboolean starts_inactive;
  gboolean is_damaged; /* its file, or the folder or family of that, has a message in "damage" */
  gint64 start_time;   /* EMBER_NO_TIME, both, if it has no times */
  gint64 end_time;
  EmberClock clock; /* of the next; EMBER_CLOCK_NONE unless it is a snapshot that has a time */
  gint64 taken_at;
  gint64 *totals; /* by event */

  /* By node; in time order if they have times, else with EMBER_KEEP_TIMES in file order. A span is
   * stored as the stretches of its self time: the first, which may be empty, has its count of 1,
   * its other costs and its details. Without an ends column the samples are instants. */
  EmberRows samples;
  EmberLocationCost *location_costs;
  guint32 n_location_costs;

  EmberRows self_costs; /* by function */
  EmberRows call_costs; /* by edge: inclusive cost and count */
  /* By function: inclusive cost and calls where the profile states them itself (pstats). */
  EmberRows stated_costs;
  EmberCostLines *cost_lines; /* a graph's costs by line and address, or NULL */

  GArray *objects; /* EmberObjectInfo, shared by the parts of a recording; or NULL */
} EmberPartInfo;

/* What a profile holds. Views ask for these, never for the format. */
typedef enum {
  EMBER_HAS_STACKS = 1 << 0,
  EMBER_HAS_GRAPH = 1 << 1,
  EMBER_HAS_TIMES = 1 << 2,
  EMBER_HAS_CALL_COUNTS = 1 << 3,
  EMBER_HAS_LINES = 1 << 4,
  EMBER_HAS_ADDRESSES = 1 << 5,
  EMBER_HAS_JUMPS = 1 << 6,
  /* Its addresses are those of the running process, not the object file's own. */
  EMBER_HAS_RUNTIME_ADDRESSES = 1 << 7,
  /* Reading it again with another granularity, or with tags, gives another tree. */
  EMBER_HAS_CODE_GRANULARITY = 1 << 8,
  EMBER_HAS_TAGS = 1 << 9,
  /* It is a comparison by itself: the parts of run 0 are the baseline, of run 1 the candidate. */
  EMBER_HAS_BASELINE = 1 << 10,
  /* The line of a caller may be the one that the call returns to. */
  EMBER_HAS_RETURN_LINES = 1 << 11,
  /* It was read from spans. With their times kept, each call has a duration. */
  EMBER_HAS_SPANS = 1 << 16,
  /* Its cost lines and the lines of its functions are still to be read; see ember-deferred.h. The
   * other features already say what will come. */
  EMBER_DEFERS_POSITIONS = 1 << 29,
  /* Its samples came with times, whether or not the load kept those. It lets an export say the same
   * of a profile however that was loaded. */
  EMBER_CAME_WITH_TIMES = 1 << 30,
} EmberFeatures;

typedef struct {
  const char *name;
  const char *value;
} EmberNote;

typedef struct _EmberProfile {
  const char *format; /* the id in the table of formats; of the first file if they differ */
  /* The same, but it tells perf.data from its text. Only the loader has it, for one file. */
  const char *reader;
  const char *command;
  const char *producer;
  GArray *notes;       /* EmberNote: what else the file says about the run */
  GArray *formulas;    /* EmberFormula: derived events that the file declares */
  GPtrArray *paths;    /* owned: every file that was read, as given to the system */
  GPtrArray *warnings; /* complete messages, each naming its file */
  /* Those of the warnings which mean that costs are missing or wrong: a file that is cut off,
   * skipped records, totals that disagree. The others are advice. */
  GPtrArray *damage;
  EmberFeatures features;
  gint64 start_time; /* over all parts; EMBER_NO_TIME, both, without times */
  gint64 end_time;

  EmberEvent *events;
  guint32 n_events;
  guint32 default_event;
  gint64 *magnitudes;   /* by event: the sum of all self costs without their signs; it fits */
  EmberPartInfo *parts; /* users count them from 1 */
  guint32 n_parts;
  EmberFunctionInfo *functions;
  guint32 n_functions;
  guint32 unknown_function; /* always there, for cost that a filter leaves without a frame */
  EmberLocation *locations;
  guint32 n_locations;
  EmberPaths nodes; /* the stacks; a node's key is its location */
  EmberEdge *edges; /* the graph; each pair once */
  guint32 n_edges;
  EmberTimeSeries *series; /* counters and marks */
  guint32 n_series;

  /* Private. */
  EmberStrings *strings;
  struct _EmberProfile *base; /* the profile that this one completes, or NULL */
  GRecMutex cache_lock;
  GData *cache;
} EmberProfile;

EmberProfile *ember_profile_ref(const EmberProfile *self);
void ember_profile_unref(EmberProfile *self);

/* Whether an id of one means the same in the other: they are one profile, or one completes the
 * other. Either may be NULL. */
gboolean ember_profile_shares_ids(const EmberProfile *self, const EmberProfile *other);

/* These return EMBER_NONE if there is none. @like may belong to another profile. */
guint32 ember_profile_find_event(const EmberProfile *self, const char *name);
guint32 ember_profile_find_function(const EmberProfile *self, const EmberFunctionInfo *like);

static inline guint32
ember_profile_get_node_function(const EmberProfile *self, guint32 node)
{
  return self->locations[self->nodes.nodes[node].key].function;
}

/* An index that depends on the profile alone: built by @build at the first call with that @name,
 * shared between threads, and freed with the profile. */
gconstpointer ember_profile_get_index(const EmberProfile *self, const char *name,
                                      gpointer (*build)(const EmberProfile *profile),
                                      GDestroyNotify destroy);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberProfile, ember_profile_unref)
