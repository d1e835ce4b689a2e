/* Builds the small programs of tests/data/symbols, and resolves addresses in them as a reader does.
 */
#pragma once

#include "ember-symbolizer.h"
#include "ember-test.h"

/* A new folder with a copy of those sources. */
EmberTestFolder *ember_test_folder_new_with_sources(void);
char *ember_test_folder_get_path(const EmberTestFolder *folder, const char *name);

/* Marks the test as skipped unless all of the programs, with blanks between them, are installed. */
gboolean ember_test_needs(const char *programs);
/* Runs a shell command in the folder, which must succeed, and returns what it printed. */
char *ember_test_run(const EmberTestFolder *folder, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define ember_test_do(...) g_free(ember_test_run(__VA_ARGS__))

/* By nm, the first of that name. */
guint64 ember_test_find_symbol(const EmberTestFolder *folder, const char *file, const char *symbol);
/* By objdump: the place in the file of an address in its code. */
guint64 ember_test_find_offset(const EmberTestFolder *folder, const char *file, guint64 address);
/* By readelf. */
GBytes *ember_test_read_build_id(const EmberTestFolder *folder, const char *file);

typedef struct {
  EmberBuilder *builder;
  EmberSymbolizer *symbolizer;
} EmberTestReader;

/* As for a profile called "run.data" in the folder. @options may be NULL. */
EmberTestReader ember_test_reader_start(const EmberTestFolder *folder,
                                        const EmberSymbolOptions *options);
/* @build_id may be NULL. */
EmberObject *ember_test_reader_add_file(EmberTestReader *self, const EmberTestFolder *folder,
                                        const char *file, GBytes *build_id);
/* Adds a sample there below @node, and returns its node. */
guint32 ember_test_reader_sample(EmberTestReader *self, guint32 node, EmberObject *object,
                                 guint64 offset);
/* The frames there must have these whole names, outermost first, with ";" between them. */
void ember_assert_frames(EmberTestReader *self, EmberObject *object, guint64 offset,
                         const char *expected);
EmberProfile *ember_test_reader_finish(EmberTestReader *self);
void ember_test_reader_clear(EmberTestReader *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberTestReader, ember_test_reader_clear)
