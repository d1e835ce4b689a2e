/* The hot path: the stack that follows the heaviest calls, with the frames that tell little folded.
 */
#include "ember-overview-private.h"

#include "ember-indirect-calls.h"
#include "ember-sort.h"

/* The path ends before a call that has less than these shares of its start and of its caller. */
#define LEAST_SHARE_OF_START 0.1
#define LEAST_SHARE_OF_CALLER 0.2
/* A frame only passes its cost on unless it leaves the path with this share less. */
#define LEAST_OWN_DROP 0.05
#define LEAST_LIBRARY_DROP 0.25
#define MAX_FRAMES_SHOWN 8U

/* Where there is own code the path leads to that, and never to an idle frame. */
static gint64
weigh(const EmberSurvey *self, guint32 frame)
{
  const EmberOwnership *ownership = &self->ownership;
  const EmberStacks *stacks = ownership->stacks;

  if (self->snapshot->profile->functions[stacks->frames->function[frame]].flags &
      EMBER_FUNCTION_IDLE)
    return 0;
  if (self->overview->has_own_code && ownership->owner[frame] == EMBER_ROOT)
    return stacks->inclusive[frame] - ownership->kept[frame];
  return stacks->inclusive[frame];
}

/* EMBER_ROOT if none has a weight. */
static guint32
find_heaviest_child(const EmberSurvey *self, guint32 frame)
{
  const guint32 *end = self->ownership.stacks->frames->end;
  guint32 heaviest = EMBER_ROOT;
  gint64 most = 0;

  for (guint32 child = frame + 1; child < end[frame]; child = end[child]) {
    if (weigh(self, child) > most) {
      heaviest = child;
      most = weigh(self, child);
    }
  }
  return heaviest;
}

static guint32
find_end(const EmberSurvey *self)
{
  const EmberStacks *stacks = self->ownership.stacks;
  const guint32 start = find_heaviest_child(self, EMBER_ROOT);
  guint32 frame = start;

  while (frame != EMBER_ROOT) {
    const guint32 child = find_heaviest_child(self, frame);

    if (child == EMBER_ROOT)
      break;

    const gboolean seeks_own_code =
        self->overview->has_own_code && self->ownership.owner[frame] == EMBER_ROOT;
    const gint64 weight = weigh(self, child);

    if (!seeks_own_code && (weight < stacks->self[frame] ||
                            !ember_is_share(weight, LEAST_SHARE_OF_START, weigh(self, start)) ||
                            !ember_is_share(weight, LEAST_SHARE_OF_CALLER, weigh(self, frame))))
      break;
    frame = child;
  }
  /* The level at which a recursion peters out means nothing. */
  while (frame != EMBER_ROOT && !stacks->frames->outermost[frame])
    frame = stacks->frames->parent[frame];
  return frame;
}

/* How much each of the @length frames of @path tells: 0 for nothing, and else more the more cost
 * leaves the path there. */
static void
score_frames(const EmberSurvey *self, const guint32 *path, guint length, gint64 *scores)
{
  const EmberStacks *stacks = self->ownership.stacks;
  const guint32 *owner = self->ownership.owner;
  const guint32 last_own = owner[path[length - 1]];
  gboolean has_begun = FALSE;

  for (guint i = 0; i < length; i++) {
    const guint32 frame = path[i];
    const gint64 cost = stacks->inclusive[frame];
    const gint64 drop = cost - (i + 1 < length ? stacks->inclusive[path[i + 1]] : 0);
    const gboolean is_own = owner[frame] == frame;

    if (i + 1 == length || frame == last_own ||
        (last_own != EMBER_ROOT && stacks->frames->parent[frame] == last_own))
      scores[i] = G_MAXINT64;
    else if (!stacks->frames->outermost[frame])
      scores[i] = 0;
    else if (is_own)
      scores[i] = has_begun || ember_is_share(drop, LEAST_OWN_DROP, cost) ? MAX(drop, 1) : 0;
    else if (frame > last_own)
      scores[i] =
          ember_is_share(drop, last_own != EMBER_ROOT ? LEAST_LIBRARY_DROP : LEAST_OWN_DROP, cost)
              ? drop
              : 0;

    /* The own function that leads to the first frame on show says where that is. */
    if (!has_begun && scores[i] > 0 && i > 0 && owner[path[i - 1]] != EMBER_ROOT) {
      guint caller = i - 1;

      while (path[caller] != owner[path[i - 1]])
        caller--;
      scores[caller] = 1;
    }
    has_begun |= scores[i] > 0;
  }
}

static void
fold_frames(const EmberSurvey *self, const guint32 *path, guint length)
{
  g_autofree gint64 *scores = g_new0(gint64, length);
  g_autofree guint32 *order = g_new(guint32, length);

  score_frames(self, path, length, scores);
  /* Of frames that tell as much, the inner ones stay. */
  for (guint i = 0; i < length; i++)
    order[i] = length - 1 - i;
  ember_sort_ids_by_key(order, length, scores);
  for (guint i = 0; i < length; i++)
    g_array_index(self->overview->hot_path, EmberHotFrame, order[i]).is_folded =
        i >= MAX_FRAMES_SHOWN || scores[order[i]] == 0;
}

static void
measure_baseline(EmberOverview *overview)
{
  GArray *hot_path = overview->hot_path;
  g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(EmberChainLink));

  for (guint i = 0; i < hot_path->len; i++)
    g_array_append_vals(chain,
                        &(EmberChainLink){ g_array_index(hot_path, EmberHotFrame, i).function }, 1);

  g_autofree gint64 *costs = ember_snapshot_measure_chain(overview->base, chain);

  for (guint i = 0; i < hot_path->len; i++)
    g_array_index(hot_path, EmberHotFrame, i).base = costs[i];
}

void
ember_survey_find_hot_path(const EmberSurvey *self)
{
  const EmberStacks *stacks = self->ownership.stacks;
  const guint32 end = find_end(self);
  guint length = 0;

  for (guint32 frame = end; frame != EMBER_ROOT; frame = stacks->frames->parent[frame])
    length++;
  /* One frame is no path, and the table of functions has it. */
  if (length < 2)
    return;

  g_autofree guint32 *path = g_new(guint32, length);
  guint32 frame = end;

  g_array_set_size(self->overview->hot_path, length);
  for (guint i = length; i > 0; i--, frame = stacks->frames->parent[frame]) {
    path[i - 1] = frame;
    g_array_index(self->overview->hot_path, EmberHotFrame, i - 1) = (EmberHotFrame){
      stacks->frames->function[frame],
      stacks->self[frame],
      stacks->inclusive[frame],
    };
  }
  fold_frames(self, path, length);
  if (self->overview->base != NULL)
    measure_baseline(self->overview);
}
