/* Plain shapes in a picture's colours, for what widgets draw over it or beside it. */
#pragma once

#include "ember-color.h"

#include <adwaita.h>

#define EMBER_HEAT_COLOR 0xf57c1fU

static inline const EmberTheme *
ember_mark_get_theme(void)
{
  return ember_theme_get(adw_style_manager_get_dark(adw_style_manager_get_default()));
}

static inline GdkRGBA
ember_mark_color(EmberColor color, double opacity)
{
  return (GdkRGBA){ (float) (color >> 16 & 0xff) / 255, (float) (color >> 8 & 0xff) / 255,
                    (float) (color & 0xff) / 255, (float) opacity };
}

static inline void
ember_mark_fill(GtkSnapshot *snapshot, double x, double y, double width, double height,
                EmberColor color, double opacity)
{
  const GdkRGBA rgba = ember_mark_color(color, opacity);

  if (width > 0)
    gtk_snapshot_append_color(snapshot, &rgba, &GRAPHENE_RECT_INIT(x, y, width, height));
}

static inline void
ember_mark_outline(GtkSnapshot *snapshot, const graphene_rect_t *bounds, float width,
                   EmberColor color)
{
  const GdkRGBA rgba = ember_mark_color(color, 1);
  GskRoundedRect outline;

  gtk_snapshot_append_border(snapshot, gsk_rounded_rect_init_from_rect(&outline, bounds, 2),
                             (float[]){ width, width, width, width },
                             (GdkRGBA[]){ rgba, rgba, rgba, rgba });
}
