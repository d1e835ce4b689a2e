/* A row of the start page's recent profiles. It opens its profile, and its button forgets a file or
 * deletes a recording. */
#pragma once

#include "ember-recent-profiles.h"

#include <gtk/gtk.h>

GtkWidget *ember_recent_row_new(const EmberRecent *recent);
