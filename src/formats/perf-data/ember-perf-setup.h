/* How a recording was made: its events, the machine and the build ids of its binaries. A file has
 * these in sections around its records, and a pipe in records of their own. */
#pragma once

#include "ember-builder.h"
#include "ember-perf-record.h"

#define EMBER_PERF_MAX_BUILD_ID_BYTES 20U

/* The numbers of the feature sections that are read. */
typedef enum {
  EMBER_PERF_FEATURE_TRACING_DATA = 1,
  EMBER_PERF_FEATURE_BUILD_ID = 2,
  EMBER_PERF_FEATURE_HOSTNAME = 3,
  EMBER_PERF_FEATURE_OS_RELEASE = 4,
  EMBER_PERF_FEATURE_VERSION = 5,
  EMBER_PERF_FEATURE_ARCH = 6,
  EMBER_PERF_FEATURE_CPU_DESCRIPTION = 8,
  EMBER_PERF_FEATURE_COMMAND_LINE = 11,
  EMBER_PERF_FEATURE_EVENT_NAMES = 12,
  EMBER_PERF_FEATURE_DIRECTORY = 24,
} EmberPerfFeature;

/* One recorded event: the fields of its perf_event_attr that matter for reading it. */
typedef struct {
  guint32 index;
  char *name; /* as the recording gives it, else made from the type and config */
  guint32 type;
  guint64 config;
  guint64 period; /* a frequency in Hz, if @has_frequency */
  guint64 sample_type;
  guint64 read_format;
  guint64 branch_sample_type;
  guint64 user_registers; /* a mask */
  gboolean has_frequency;
  gboolean is_inherited;
  gboolean is_precise;
  gboolean dates_all_records; /* sample_id_all */
  gboolean records_switches;
  gboolean has_monotonic_clock; /* the one that a jitdump uses */
} EmberPerfAttr;

/* Where the fields of the tracepoint sched_switch are in its raw data; 0 if that is not known. */
typedef struct {
  guint32 previous_state;
  guint32 next_thread;
} EmberPerfSwitchLayout;

/* The fields are public and read-only. */
typedef struct {
  gboolean swaps;   /* the recording's byte order is not this machine's */
  GPtrArray *attrs; /* EmberPerfAttr */
  const char *arch; /* these two are as uname prints them, or NULL */
  const char *release;
  gboolean has_data_files; /* perf record --threads put the records in files beside this one */
  gboolean is_system_wide;
  gboolean is_from_other_host;
  EmberPerfSwitchLayout switch_layout;

  /* Private. */
  EmberBuilder *builder;
  GHashTable *attr_of_id;
  GHashTable *build_ids;
} EmberPerfSetup;

/* The command, the producer and the notes go to @builder. */
EmberPerfSetup *ember_perf_setup_new(EmberBuilder *builder, gboolean swaps);
void ember_perf_setup_free(EmberPerfSetup *self);

/* @ids are those by which records name the event. */
void ember_perf_setup_add_attr(EmberPerfSetup *self, EmberPerfCursor fields, EmberPerfCursor ids);
gboolean ember_perf_setup_wants_feature(guint64 feature);
/* Returns FALSE if the section is damaged. */
gboolean ember_perf_setup_read_feature(EmberPerfSetup *self, guint64 feature,
                                       EmberPerfCursor section);
/* Takes what it needs from a record of one of perf's own types. FALSE if that is damaged. */
gboolean ember_perf_setup_read_record(EmberPerfSetup *self, const EmberPerfRecord *record);

/* NULL for an id that no event has. */
const EmberPerfAttr *ember_perf_setup_find_attr(const EmberPerfSetup *self, guint64 id);
/* Empty if the recording has none for @path. */
EmberText ember_perf_setup_find_build_id(const EmberPerfSetup *self, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfSetup, ember_perf_setup_free)
