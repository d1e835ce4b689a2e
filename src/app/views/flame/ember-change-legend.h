/* EmberChangeLegend is the colour scale of a comparison, from gone over unchanged to new. */
#pragma once

#include "ember-frame-style.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_CHANGE_LEGEND (ember_change_legend_get_type())
G_DECLARE_FINAL_TYPE(EmberChangeLegend, ember_change_legend, EMBER, CHANGE_LEGEND, GtkWidget)

void ember_change_legend_set_style(EmberChangeLegend *self, const EmberFrameStyle *style);
