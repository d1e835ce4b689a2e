/* The report of "annotate" in a comparison: how the cost of each line of a function changed. */
#pragma once

#include "ember-annotation-sides.h"
#include "ember-cli.h"

/* @finders are by EmberSideId. */
gboolean ember_annotate_diff_write(EmberCli *cli, const EmberComparison *comparison,
                                   guint32 function, EmberFileFinder *const finders[2],
                                   GError **error);
