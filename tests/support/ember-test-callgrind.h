/* tests/data/annotate/branches.c, running under Callgrind until the test ends it. */
#pragma once

#include "ember-test.h"

typedef struct {
  GSubprocess *process;
  GPid pid;
} EmberTestCallgrind;

/* Builds it in @folder, unless it is there, and returns its path. */
char *ember_test_build_branches(const EmberTestFolder *folder);
/* Starts it in @folder, with instructions and jumps, and returns after its first walk. @option is
 * one more for Valgrind, or NULL. Its environment has only PATH, and NAME=named. */
EmberTestCallgrind *ember_test_callgrind_start(const EmberTestFolder *folder, const char *option);
/* Returns after one more walk. */
void ember_test_callgrind_walk(EmberTestCallgrind *self);
/* Waits until it has ended and written its last dump. */
void ember_test_callgrind_end(EmberTestCallgrind *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTestCallgrind, ember_test_callgrind_end)
