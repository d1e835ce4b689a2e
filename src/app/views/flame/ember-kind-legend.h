/* EmberKindLegend says what the colours stand for while functions are coloured by their kind. */
#pragma once

#include "ember-palette.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_KIND_LEGEND (ember_kind_legend_get_type())
G_DECLARE_FINAL_TYPE(EmberKindLegend, ember_kind_legend, EMBER, KIND_LEGEND, GtkWidget)

/* Shows the @kinds that ember_snapshot_find_kinds() gives, which may be none. */
void ember_kind_legend_show(EmberKindLegend *self, const EmberPalette *palette, guint kinds);
