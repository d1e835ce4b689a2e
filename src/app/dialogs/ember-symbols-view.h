/* Lists the objects that lack symbols, by cost, and lets the user point to their files or download
 * them. The document reads its profile again when those settings change. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_SYMBOLS_VIEW (ember_symbols_view_get_type())
G_DECLARE_FINAL_TYPE(EmberSymbolsView, ember_symbols_view, EMBER, SYMBOLS_VIEW, EmberView)

/* Shows the view in a window of its own, which it returns. */
GtkWindow *ember_symbols_view_present(GtkWindow *parent, EmberDocument *document);

/* A sentence for a banner if much of the cost is in such objects, or NULL. */
char *ember_describe_missing_symbols(const EmberSnapshot *snapshot);
/* What a load is doing while it downloads the symbols of @object. */
char *ember_describe_download(const char *object);

/* Asks for a file or a folder, and adds it to the user's symbol paths. */
void ember_choose_symbols(GtkWidget *owner, GtkFileChooserAction action);
