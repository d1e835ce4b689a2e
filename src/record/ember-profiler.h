/* The table of the profilers that Emberscope can run, and the options that they take. The Record
 * dialog and the command line both offer what this table holds.
 *
 * To add a profiler, define an EmberProfiler whose prepare() makes the command write its profiles
 * into a folder, and list it in ember-profiler.c. */
#pragma once

#include "ember-tool.h"

typedef struct _EmberProfiler EmberProfiler;

/* How perf finds the callers of a sample. */
typedef enum {
  EMBER_UNWIND_FRAME_POINTERS,
  EMBER_UNWIND_DWARF,      /* from a copy of the top of the stack */
  EMBER_UNWIND_DWARF_DEEP, /* from the largest copy that the kernel makes */
} EmberUnwinding;

#define EMBER_TYPE_UNWINDING (ember_unwinding_get_type())
GType ember_unwinding_get_type(void);

/* Each stands for the member of EmberRecordOptions of that name. */
typedef enum {
  EMBER_TAKES_PID = 1 << 0,
  EMBER_TAKES_UNWINDING = 1 << 1,
  EMBER_TAKES_FREQUENCY = 1 << 2,
  EMBER_TAKES_EVENTS = 1 << 3,
  EMBER_TAKES_WAITS = 1 << 4,
  EMBER_TAKES_INSTRUCTIONS = 1 << 5,
  EMBER_TAKES_CACHES = 1 << 6,
  EMBER_TAKES_ARGUMENTS = 1 << 7,
} EmberProfilerOptions;

/* What to record, and how. Zero is each member's default, and a profiler ignores what it does not
 * take. */
typedef struct {
  const EmberProfiler *profiler;
  GStrv command; /* NULL with a pid */
  GPid pid;      /* a running process of the user's to attach to */
  char *folder;  /* where the command runs */

  EmberUnwinding unwinding;
  guint frequency;       /* samples a second */
  char *events;          /* as perf names them, with commas between */
  gboolean waits;        /* also the time off the CPU */
  gboolean instructions; /* costs by instruction, and jumps */
  gboolean caches;       /* simulated cache misses and branch prediction */
  GStrv arguments;       /* further ones for the profiler itself */
} EmberRecordOptions;

/* What prepare() fills in. The command itself is appended to @argv afterwards. */
typedef struct {
  const char *program; /* the path of the profiler's tool, if it has one */
  const char *folder;  /* absolute and empty; all that is written there is one run */
  GStrvBuilder *argv;
  GStrvBuilder *variables; /* NAME=value */
  GStrvBuilder *warnings;  /* sentences on what the recording will lack */
} EmberLaunch;

/* The recording makes a file of this name in the launch's folder when it is told to stop. */
#define EMBER_STOP_FILE ".stop"

/* The texts are marked with N_(). */
struct _EmberProfiler {
  const char *id; /* in options and settings */
  const char *title;
  const char *summary;
  const char *suffix;    /* of the recordings that Emberscope names */
  const char *programs;  /* a regular expression on the programs that it is meant for, or NULL */
  const EmberTool *tool; /* NULL for a profiler that is part of the command's own runtime */
  EmberProfilerOptions takes;
  gboolean (*prepare)(EmberLaunch *launch, const EmberRecordOptions *options, GError **error);
  /* Why no profile may have been written, or NULL. The function may be NULL too. */
  char *(*explain)(const EmberRecordOptions *options);
};

extern const EmberProfiler ember_profiler_callgrind;
extern const EmberProfiler ember_profiler_perf;
extern const EmberProfiler ember_profiler_node;
extern const EmberProfiler ember_profiler_cprofile;
extern const EmberProfiler ember_profiler_java;
extern const EmberProfiler ember_profiler_heaptrack;
/* All of them, and then NULL. */
extern const EmberProfiler *const ember_profilers[];

/* NULL if there is none. Case does not matter. */
const EmberProfiler *ember_profiler_find(const char *id);
/* The one that is meant for @program; else perf, or Callgrind where only that is installed. */
const EmberProfiler *ember_profiler_choose(const char *program);
gboolean ember_profiler_is_installed(const EmberProfiler *self);

void ember_record_options_copy(EmberRecordOptions *copy, const EmberRecordOptions *self);
void ember_record_options_clear(EmberRecordOptions *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberRecordOptions, ember_record_options_clear)
