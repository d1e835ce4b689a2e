/* EmberExportPreview shows a picture that is about to be saved, never larger than it is. It fits
 * the picture whole, but asks for the height of a tall one, so it goes in a GtkScrolledWindow. */
#pragma once

#include "ember-picture-format.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_EXPORT_PREVIEW (ember_export_preview_get_type())
G_DECLARE_FINAL_TYPE(EmberExportPreview, ember_export_preview, EMBER, EXPORT_PREVIEW, GtkWidget)

/* Shares the pixels of @preview, which may be NULL. */
void ember_export_preview_set(EmberExportPreview *self, const EmberPreview *preview);
/* Where the picture is drawn on the widget. */
graphene_rect_t ember_export_preview_get_bounds(EmberExportPreview *self);
/* Whether the picture is so tall that only its top was painted. */
gboolean ember_export_preview_is_cut(EmberExportPreview *self);
