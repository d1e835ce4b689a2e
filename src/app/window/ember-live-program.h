/* EmberLiveProgram notices that the program of a document's files is still running under Callgrind,
 * and has it write a dump, which the document then reads.
 *
 * Signals:
 *   changed ()                     it is running or no longer is, or a dump began or ended
 *   failed (const char *message) */
#pragma once

#include "ember-document.h"

#define EMBER_TYPE_LIVE_PROGRAM (ember_live_program_get_type())
G_DECLARE_FINAL_TYPE(EmberLiveProgram, ember_live_program, EMBER, LIVE_PROGRAM, GObject)

/* @document outlasts it. */
EmberLiveProgram *ember_live_program_new(EmberDocument *document);
gboolean ember_live_program_is_running(EmberLiveProgram *self);
gboolean ember_live_program_is_dumping(EmberLiveProgram *self);
void ember_live_program_dump(EmberLiveProgram *self);
