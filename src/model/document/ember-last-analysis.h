/* The last analysis is an a{sv} with the paths of a document's runs, its Analysis and the state of
 * its window. It holds no profile, so it is quick to make, and opening it reads the files again. */
#pragma once

#include "ember-document.h"

/* Floating, and empty if the runs cannot be read again. @document is ready. @saved_path is the
 * .ember file that holds just its runs, or NULL. */
GVariant *ember_last_analysis_new(EmberDocument *document, const char *saved_path,
                                  GVariant *window);
/* NULL if @last is empty, or one of its files is gone. */
const char *ember_last_analysis_get_title(GVariant *last);
gboolean ember_last_analysis_open(GVariant *last, EmberDocument *document, GError **error);
