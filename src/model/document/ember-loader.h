/* EmberLoader reads the files of an Analysis on a worker, one load at a time.
 *
 * Signals:
 *   progress ()                                       every few frames while it reads
 *   finished (EmberInputs *inputs, GError *error)     one is NULL, and both are borrowed */
#pragma once

#include "ember-inputs.h"

#define EMBER_TYPE_LOADER (ember_loader_get_type())
G_DECLARE_FINAL_TYPE(EmberLoader, ember_loader, EMBER, LOADER, GObject)

EmberLoader *ember_loader_new(void);

/* Takes the place of the load before. @earlier and @rereads are as in EmberInputsOptions. A load
 * that has neither is the first, with nothing on show meanwhile, so it may defer positions. */
void ember_loader_start(EmberLoader *self, const EmberAnalysis *analysis,
                        const EmberInputs *earlier, gboolean rereads);
void ember_loader_stop(EmberLoader *self);
/* From 0 to 1, or -1 if it is unknown. */
double ember_loader_get_progress(EmberLoader *self);
/* The object whose symbols are being downloaded, or NULL. The progress is then that download's. */
const char *ember_loader_get_download(EmberLoader *self);
