/* A .ember file that is named by itself brings its Analysis. The options add to that. */
#pragma once

#include "ember-cli.h"

/* Blocks. It does nothing for any other files, or a second time. */
gboolean ember_cli_open_saved(EmberCli *self, GError **error);
