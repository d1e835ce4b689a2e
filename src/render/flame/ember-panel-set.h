/* A panel set is the one to four graphs that answer what a user has chosen to see: callers over
 * callees for a view around one function, and baseline beside candidate for a comparison. The
 * window and the command line make theirs here. It belongs to one thread at a time. */
#pragma once

#include "ember-comparison.h"
#include "ember-layout.h"

#define EMBER_MAX_PANELS 4

typedef enum {
  EMBER_PANELS_TOP_DOWN,
  EMBER_PANELS_BOTTOM_UP,
  EMBER_PANELS_AROUND,
} EmberPanelDirection;

#define EMBER_TYPE_PANEL_DIRECTION (ember_panel_direction_get_type())
GType ember_panel_direction_get_type(void);

/* Which side of a comparison gives the frames their size. */
typedef enum {
  EMBER_PANELS_CANDIDATE,
  EMBER_PANELS_BASELINE,
  EMBER_PANELS_BOTH,
  EMBER_PANELS_SIDE_BY_SIDE,
} EmberPanelSides;

#define EMBER_TYPE_PANEL_SIDES (ember_panel_sides_get_type())
GType ember_panel_sides_get_type(void);

/* A plain value that borrows what it points to. */
typedef struct {
  const EmberSnapshot *snapshot;
  const EmberComparison *comparison; /* if not NULL, it is shown in place of the snapshot */
  EmberPanelSides sides;
  EmberLayoutKind kind;
  EmberOrder order;
  EmberPanelDirection direction;
  guint32 function; /* for EMBER_PANELS_AROUND */
  gboolean by_part; /* for EMBER_PANELS_TOP_DOWN */
  gboolean upward;
  gboolean bounded; /* every frame may be asked for, however small */
  /* As ember_tree_new_grouped() takes them; NULL leaves library frames as they are. */
  const guint8 *libraries;
  const guint8 *opened;
} EmberPanelSetOptions;

/* One graph. Panels stand in up to two rows and two columns; those of one row zoom together. */
typedef struct {
  EmberLayout *layout;
  gboolean upward;
  char *caption; /* may be NULL */
  guint row;
  guint column;
} EmberPanel;

/* The last panel is the main one: the callees, and the candidate. */
typedef struct {
  EmberPanel panels[EMBER_MAX_PANELS];
  guint n_panels;
} EmberPanelSet;

/* Blocks. */
EmberPanelSet *ember_panel_set_new(const EmberPanelSetOptions *options);
/* Takes @layout. */
EmberPanelSet *ember_panel_set_new_for_layout(EmberLayout *layout, gboolean upward);
void ember_panel_set_free(EmberPanelSet *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPanelSet, ember_panel_set_free)
