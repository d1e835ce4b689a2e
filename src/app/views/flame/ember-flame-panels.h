/* EmberFlamePanels shows a panel set: one canvas for each of its panels, with those that stand side
 * by side moving together.
 *
 * Signals, which are those of the canvas in use:
 *   moved ()
 *   frame-chosen (guint node)
 *   frame-activated (guint node)
 *   menu-wanted (guint node, double x, double y) */
#pragma once

#include "ember-flame-canvas.h"
#include "ember-panel-set.h"

#define EMBER_TYPE_FLAME_PANELS (ember_flame_panels_get_type())
G_DECLARE_FINAL_TYPE(EmberFlamePanels, ember_flame_panels, EMBER, FLAME_PANELS, GtkWidget)

/* Takes @panel_set, which may be NULL. */
void ember_flame_panels_set_panel_set(EmberFlamePanels *self, EmberPanelSet *panel_set);
/* The canvases of the panel set's panels, in its order. */
EmberFlameCanvas *const *ember_flame_panels_get_canvases(EmberFlamePanels *self, guint *count);
/* The canvas that was last used. It has no layout while there is no panel set. */
EmberFlameCanvas *ember_flame_panels_get_current(EmberFlamePanels *self);

/* As the functions of EmberFlameCanvas, for all of them. */
void ember_flame_panels_set_style(EmberFlamePanels *self, const EmberFrameStyle *style,
                                  guint32 selected);
void ember_flame_panels_focus_function(EmberFlamePanels *self, guint32 function, gboolean scroll);

/* Where each canvas is, in the state of a view. */
void ember_flame_panels_save(EmberFlamePanels *self, GVariantDict *state);
void ember_flame_panels_restore(EmberFlamePanels *self, GVariant *state);
