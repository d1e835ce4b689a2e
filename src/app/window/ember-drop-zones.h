/* Covers a window while files are dragged over it, and lets the user choose by where they drop them
 * what they are for.
 *
 * Signal: dropped (EmberFileUse use, GStrv paths) */
#pragma once

#include <adwaita.h>

typedef enum {
  EMBER_USE_OPEN,
  EMBER_USE_ADD, /* as further parts of the open profile */
  EMBER_USE_BASELINE,
  EMBER_USE_CANDIDATE,
} EmberFileUse;

#define EMBER_TYPE_DROP_ZONES (ember_drop_zones_get_type())
G_DECLARE_FINAL_TYPE(EmberDropZones, ember_drop_zones, EMBER, DROP_ZONES, AdwBin)

/* Accepts drops anywhere on @area, which must hold @self. */
void ember_drop_zones_attach(EmberDropZones *self, GtkWidget *area);
/* Without a profile, files can only be opened. */
void ember_drop_zones_set_has_profile(EmberDropZones *self, gboolean has_profile);
