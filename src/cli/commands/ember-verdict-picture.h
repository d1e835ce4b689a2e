/* The differential flame graph that goes with a verdict, as "flamegraph" draws it by default. */
#pragma once

#include "ember-verdict.h"

/* Fails with a usage error unless the suffix of @path names a kind of picture. */
gboolean ember_verdict_picture_check(const char *path, GError **error);
/* Its subtitle has this verdict, which may be stricter than that of the comparison alone. */
gboolean ember_verdict_picture_save(const EmberVerdict *verdict, const char *path, GError **error);
