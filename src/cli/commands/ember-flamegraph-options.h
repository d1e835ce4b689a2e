/* The flags of the flamegraph command, most of which are flamegraph.pl's. */
#pragma once

#include "ember-cli.h"
#include "ember-flame-svg.h"
#include "ember-picture-format.h"

typedef struct {
  char *around;
  char *search;
  char *attributes_path;
  char *encoding;
  double total; /* 0 if none was given */
  gboolean keeps_palette;
  gboolean reverse;
  gboolean inverted;
  gboolean flame_chart;
  gboolean treemap;
  gboolean by_part;
  gboolean side_by_side;

  EmberPanelSides widths;
  EmberOrder order;
  EmberPictureFormat format;
  double scale;
} EmberFlamegraphFlags;

extern const GOptionEntry ember_flamegraph_options[];

/* Once the options are parsed: checks them against each other, and gives what they ask for. */
const EmberFlamegraphFlags *
ember_flamegraph_read_options(const EmberCli *cli, EmberFlameSvgOptions *picture, GError **error);
