/* EmberDisplayOptions say how costs and names are shown. They change no cost.
 *
 * Properties: percent, percent-of-parent, short-names, color-by. */
#pragma once

#include "ember-palette.h"

#define EMBER_TYPE_DISPLAY_OPTIONS (ember_display_options_get_type())
G_DECLARE_FINAL_TYPE(EmberDisplayOptions, ember_display_options, EMBER, DISPLAY_OPTIONS, GObject)

EmberDisplayOptions *ember_display_options_new(void);

gboolean ember_display_options_get_percent(EmberDisplayOptions *self);
/* Whether a view that has a parent for its rows takes percentages of that, not of the total. */
gboolean ember_display_options_get_percent_of_parent(EmberDisplayOptions *self);
gboolean ember_display_options_get_short_names(EmberDisplayOptions *self);
EmberColorBy ember_display_options_get_color_by(EmberDisplayOptions *self);

/* What to show for @function, which is a profile's own: its name, shortened if the user wants that.
 */
const char *ember_display_options_get_name(EmberDisplayOptions *self,
                                           const EmberFunctionInfo *function);
/* For its owner, when that profile goes. It frees the names that were given out. */
void ember_display_options_forget_names(EmberDisplayOptions *self);
