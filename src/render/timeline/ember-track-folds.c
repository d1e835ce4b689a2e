#include "ember-track-folds.h"

/* With more tracks than fit at this height, the chart scrolls. */
#define MIN_FLAT_HEIGHT 3

/* The height of all tracks, if none has more than @max_rows. */
static gint64
measure(const EmberTimelineLayout *layout, guint32 max_rows)
{
  const EmberTimeline *timeline = layout->timeline;
  gint64 height = 0;

  for (guint32 i = 0; i < timeline->n_tracks; i++)
    height += ember_timeline_layout_get_header_height(layout, i) + EMBER_TRACK_GAP +
              (gint64) MIN(timeline->tracks[i].depth, max_rows) * layout->row_height;
  return height;
}

/* The most rows that every track can have within @room. */
static guint32
find_share(const EmberTimelineLayout *layout, gint64 room)
{
  guint32 low = 0;
  guint32 high = (guint32) (MAX(room, 0) / layout->row_height);

  while (low < high) {
    const guint32 middle = high - (high - low) / 2;

    if (measure(layout, middle) <= room)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

void
ember_timeline_layout_fit(EmberTimelineLayout *layout, const guint8 *folds, int height)
{
  const EmberTimeline *timeline = layout->timeline;
  const guint32 n_tracks = timeline->n_tracks;
  /* Where marks and counters fill the viewport, the tracks fill it once those are scrolled away. */
  const gint64 whole = height - layout->header_height;
  const gint64 room = whole - layout->tops[0] >= whole / 4 ? whole - layout->tops[0] : whole;
  g_autofree guint32 *max_rows = g_new(guint32, n_tracks + 1);

  ember_timeline_layout_set_rows(layout, NULL, 0);
  if (n_tracks == 0)
    return;

  const guint32 share = n_tracks > 1 ? find_share(layout, room) : 1;

  for (guint32 i = 0; i < n_tracks; i++) {
    const EmberTrackFold fold = folds[timeline->tracks[i].part];

    /* The last track can push no other out of sight. */
    if (fold == EMBER_TRACK_OPEN || (fold == EMBER_TRACK_FITTED && share > 0 && i + 1 == n_tracks))
      max_rows[i] = G_MAXUINT32;
    else
      max_rows[i] = fold == EMBER_TRACK_COLLAPSED ? MIN(share, 1) : share;
  }
  ember_timeline_layout_set_rows(
      layout, max_rows, (int) CLAMP(room / n_tracks, MIN_FLAT_HEIGHT, layout->header_height));
}

gboolean
ember_timeline_layout_is_folded(const EmberTimelineLayout *layout, const guint8 *folds,
                                guint32 track)
{
  const EmberTrack *steps = &layout->timeline->tracks[track];

  return layout->n_rows[track] < steps->depth || folds[steps->part] == EMBER_TRACK_COLLAPSED;
}
