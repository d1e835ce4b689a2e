/* The pieces of names and paths that change from run to run or from build to build although the
 * code is the same. A string that is returned is new, and NULL if nothing would change. */
#pragma once

#include "ember-basics.h"

/* Without addresses of objects, numbers of generated classes, ids of processes and threads, and the
 * line that was executing. Names that are then equal stand for one function. */
char *ember_name_strip_run_marks(const char *name);

/* Without a bundler's hash and a URL's query: "main.js" for "main.3f2a1b9c.js?v=2". */
char *ember_path_strip_hash(EmberText path);

/* Where a function is, as its name says. */
typedef struct {
  EmberText file;
  guint32 line; /* these are 0 if it does not say */
  guint32 column;
} EmberNamedPosition;

/* @name without the path of a file that it holds, such as "(lambda at /build/a.cc:12:3)". Sets
 * @position, which points into @name. */
char *ember_name_take_position(const char *name, EmberNamedPosition *position);
