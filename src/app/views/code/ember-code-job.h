/* The work behind the Source and Machine Code views: from a function to a Listing. It uses no GTK,
 * and each of the three jobs is the work() of an EmberJobType, from an EmberCodeRequest to an
 * EmberCodeResult. */
#pragma once

#include "ember-document.h"
#include "ember-listing.h"

typedef struct {
  EmberSnapshotSet *snapshots;
  guint32 function;
  EmberObjdump *objdump;
  EmberSymbolOptions search; /* it owns the lists */
  EmberSyntax syntax;
  gboolean with_bytes;
  /* For source: the file to show, or NULL for the function's own. */
  const char *file;
} EmberCodeRequest;

typedef struct {
  EmberListing *listing; /* NULL if the profile has nothing to show */
  char *notice;          /* what is wrong or missing, or NULL */
  const char *missing;   /* the profile's path of a file that the user could locate, or NULL */
} EmberCodeResult;

/* Where the user wants files to be looked for. The result owns its lists. */
EmberSymbolOptions ember_code_get_search_options(void);

/* For the selected function, with the user's source paths and the view's @options. */
EmberCodeRequest *ember_code_request_new(EmberDocument *document, EmberObjdump *objdump,
                                         GSettings *options);
void ember_code_request_free(gpointer request);
void ember_code_result_free(gpointer result);

gpointer ember_code_read_source(gpointer data, GCancellable *cancellable, GError **error);
/* The costs by address, which need no objdump and so can be shown at once. */
gpointer ember_code_list_addresses(gpointer data, GCancellable *cancellable, GError **error);
gpointer ember_code_disassemble(gpointer data, GCancellable *cancellable, GError **error);
