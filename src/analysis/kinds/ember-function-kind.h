/* Whose code a function is, and whether it does one of the jobs that every program pays for. Both
 * are judged from its name, file, object and marks, for C, C++, Rust, Go, the JVM, V8, Python and
 * Linux. They are good guesses, and no cost depends on them. */
#pragma once

#include "ember-libraries.h"

typedef enum {
  EMBER_KIND_OWN,
  EMBER_KIND_LIBRARY,
  EMBER_KIND_RUNTIME, /* an interpreter, a virtual machine, an allocator, a collector, start-up */
  EMBER_KIND_KERNEL,
  EMBER_KIND_WAITING, /* for a lock, a timer or an event, or doing nothing */
  EMBER_KIND_UNKNOWN, /* it has neither a symbol nor an object, or it stands for no code */
} EmberFunctionKind;

#define EMBER_N_KINDS (EMBER_KIND_UNKNOWN + 1)

/* Functions of one role call each other, and call helpers that have none. So the cost of a role is
 * that of the stacks that hold any of its functions. The kernel's functions have roles too. */
typedef enum {
  EMBER_ROLE_NONE,
  EMBER_ROLE_ALLOCATOR, /* it hands out or takes back memory */
  EMBER_ROLE_COLLECTOR, /* it collects garbage */
  EMBER_ROLE_COMPILER,  /* it compiles code while the program runs */
  EMBER_ROLE_LOCK,      /* it takes, releases or waits for a lock */
  EMBER_ROLE_SLEEP,     /* it waits for a timer, an event, a condition or another thread's end */
} EmberFunctionRole;

#define EMBER_N_ROLES (EMBER_ROLE_SLEEP + 1)

typedef struct {
  guint8 kind; /* EmberFunctionKind */
  guint8 role; /* EmberFunctionRole */
} EmberClassification;

/* By function. It is worked out at the first call, which blocks, and lasts as long as @profile. */
const EmberClassification *ember_profile_classify_functions(const EmberProfile *profile);

/* Translated, for a legend: "Own Code". */
const char *ember_function_kind_get_title(EmberFunctionKind kind);
