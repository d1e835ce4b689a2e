/* The names that samply 0.13 saves beside a profile with --unstable-presymbolicate. The profile
 * itself then has only addresses. */
#pragma once

#include "ember-reader.h"

typedef struct {
  const char *name;
  const char *file; /* NULL if unknown */
} EmberSamplySymbol;

typedef struct _EmberSamplySymbols EmberSamplySymbols;

/* Reads run.syms.json for run.json, or run.json.syms.json for run.json.gz. If there is no such
 * file the result is empty; one that is damaged gives what it holds, and a warning. */
EmberSamplySymbols *ember_samply_symbols_load(EmberReader *profile_reader);
void ember_samply_symbols_free(EmberSamplySymbols *self);

/* @breakpad_id names the library as the profile does. The name is NULL if nothing is known. */
EmberSamplySymbol ember_samply_symbols_find(const EmberSamplySymbols *self, const char *breakpad_id,
                                            guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSamplySymbols, ember_samply_symbols_free)
