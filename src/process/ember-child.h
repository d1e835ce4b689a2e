/* The one place that starts other programs. No shell is involved, so an argument is never more than
 * one argument.
 *
 * A child belongs to the thread that started it, whose default main context calls its callbacks.
 * To run a program to its end and have its output, use ember-tool.h. */
#pragma once

#include "ember-basics.h"

typedef enum {
  /* It leads a session, and every signal below goes to all the processes in it. A terminal's
   * Ctrl+C does not reach them, so the caller passes that on. Start it on the main thread. */
  EMBER_CHILD_SESSION = 1 << 0,
  /* What it leaves running in its session is ended, even if nobody interrupted it. */
  EMBER_CHILD_END_LEFTOVERS = 1 << 1,
  /* Its standard error arrives as EMBER_CHILD_STDOUT, in the order of writing. */
  EMBER_CHILD_MERGE_OUTPUT = 1 << 2,
} EmberChildFlags;

typedef enum {
  EMBER_CHILD_STDOUT,
  EMBER_CHILD_STDERR,
} EmberChildStream;

typedef struct {
  const char *const *argv;      /* the program is looked up on PATH */
  const char *folder;           /* where it runs; NULL for here */
  const char *const *variables; /* NAME=value, set on top of our environment; may be NULL */
  const char *input;            /* its standard input; NULL for none */
  EmberChildFlags flags;
  /* If this is NULL, the child shares our standard input, output and error. */
  void (*on_output)(EmberChildStream stream, EmberText bytes, gpointer data);
  /* Called once, after all output. It alone may free the child. */
  void (*on_end)(gpointer data);
  gpointer data;
} EmberChildOptions;

typedef struct _EmberChild EmberChild;

EmberChild *ember_child_start(const EmberChildOptions *options, GError **error);
/* Kills a child that has not ended. No callback follows. */
void ember_child_free(EmberChild *self);

/* Sends SIGINT, as Ctrl+C would. Processes that outlast it get SIGTERM, and at last SIGKILL. The
 * end is reported only when the whole session is gone. */
void ember_child_interrupt(EmberChild *self);
void ember_child_kill(EmberChild *self);

/* Once it has ended: its status as waitpid() gives it. */
int ember_child_get_wait_status(const EmberChild *self);
/* Once it has ended: how many processes of its session live on. */
guint ember_child_count_leftovers(const EmberChild *self);

/* Starts a program that is to outlive us, such as an editor. */
gboolean ember_child_start_detached(const char *const *argv, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberChild, ember_child_free)
