/* Finds a thread or a process that costs far more than its peers. Peers are the ranks of a job, or
 * else have one name but for numbers, start in the same own function and run at the same time. So
 * a main thread is no peer of its workers, nor are the commands of a script. */
#include "ember-overview-private.h"

#include "ember-costs.h"
#include "ember-process-table.h"
#include "ember-snapshot-private.h"

#include <math.h>

#define LEAST_PEERS 2U
#define LEAST_RATIO 1.5
/* Peers with less than this of the slow one's cost had no work, as in a pool that is mostly idle.
 */
#define LEAST_PEER_SHARE 0.05
#define LEAST_GROUP_SHARE 0.2
/* Peers start within this share of the slow one's life. */
#define MOST_DELAY 0.25
/* The excess is this many times its sampling error. */
#define LEAST_DEVIATIONS 4

/* A thread or a process, with all its parts. */
typedef struct {
  const char *name;
  guint32 process;
  gint64 cost;
  gint64 start; /* EMBER_NO_TIME, both, without times */
  gint64 end;
  /* The outermost own function of most of its cost, by Boyer and Moore's vote; or EMBER_NONE. */
  guint32 entry;
  gint64 lead;
} Member;

typedef struct {
  const EmberSurvey *survey;
  EmberFindingKind kind;
  GArray *members;
  guint32 *member_of; /* by part, or EMBER_NONE */
} Roll;

static void
roll_clear(Roll *self)
{
  g_array_unref(self->members);
  g_free(self->member_of);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Roll, roll_clear)

static Member *
get_member(const Roll *self, guint32 member)
{
  return &g_array_index(self->members, Member, member);
}

static gboolean
is_rank(const Roll *self, const Member *member)
{
  return self->kind == EMBER_FINDING_SLOW_PROCESS && g_str_has_prefix(member->name, "Rank ");
}

/* What the parts of one member share, or NULL if @part belongs to none. */
static char *
identify(const Roll *self, const EmberPartInfo *part, guint32 process)
{
  if (self->kind == EMBER_FINDING_SLOW_PROCESS)
    return part->pid != 0 ? g_strdup_printf("%u", process) : NULL;
  if (part->thread != 0)
    return g_strdup_printf("%u %" G_GINT64_FORMAT, process, part->thread);
  return *part->thread_name != '\0' ? g_strdup_printf("%u:%s", process, part->thread_name) : NULL;
}

static void
roll_init(Roll *self, const EmberSurvey *survey, EmberFindingKind kind, const gint64 *part_costs)
{
  const EmberProfile *profile = survey->snapshot->profile;
  const EmberProcessTable *table = ember_profile_get_processes(profile);
  g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  *self = (Roll){ survey, kind, g_array_new(FALSE, FALSE, sizeof(Member)),
                  g_new(guint32, profile->n_parts) };
  for (guint32 index = 0; index < profile->n_parts; index++) {
    const EmberPartInfo *part = &profile->parts[index];
    const guint32 process = table->process_of[index];
    g_autofree char *id = part_costs[index] > 0 ? identify(self, part, process) : NULL;

    self->member_of[index] = EMBER_NONE;
    if (id == NULL)
      continue;
    if (!g_hash_table_contains(known, id)) {
      const Member first = {
        .name =
            kind == EMBER_FINDING_SLOW_THREAD ? part->thread_name : table->processes[process].name,
        .process = process,
        .start = part->start_time,
        .end = part->end_time,
        .entry = EMBER_NONE,
      };

      g_hash_table_insert(known, g_strdup(id), GUINT_TO_POINTER(self->members->len));
      g_array_append_val(self->members, first);
    }
    self->member_of[index] = GPOINTER_TO_UINT(g_hash_table_lookup(known, id));

    Member *member = get_member(self, self->member_of[index]);

    member->cost += part_costs[index];
    member->start = MIN(member->start, part->start_time);
    member->end = MAX(member->end, part->end_time);
  }
}

/* The costs of parts */

/* Gets a cost of @part with the own function that it belongs to, which may be EMBER_NONE. */
typedef void (*CostFunc)(gpointer data, guint32 part, guint32 function, gint64 cost);

static gint64
measure_row(const EmberMetric *metric, const EmberRows *rows, guint32 row)
{
  gint64 cost = 0;

  for (guint i = 0; i < metric->n_terms; i++) {
    const gint64 *costs = ember_rows_get_costs(rows, metric->terms[i].event);

    if (costs != NULL)
      cost = (gint64) ((guint64) cost + (guint64) metric->terms[i].factor * (guint64) costs[row]);
  }
  return cost;
}

/* @frame_of has, by frame, the frame whose function is passed on. */
static void
visit_samples(const Roll *self, guint32 part, const guint32 *frame_of, CostFunc func, gpointer data)
{
  const EmberSnapshot *snapshot = self->survey->snapshot;
  const EmberFrames *frames = self->survey->ownership.stacks->frames;
  const EmberRows *samples = &snapshot->profile->parts[part].samples;

  for (guint32 row = 0; frames->of_node != NULL && row < samples->length; row++) {
    const guint32 frame = frames->of_node[samples->ids[row]];

    if (frame != EMBER_NONE)
      func(data, part, frames->function[frame_of[frame]],
           ember_query_measure_sample(snapshot->query, samples, row).self);
  }
}

static void
vote(gpointer data, guint32 part, guint32 function, gint64 cost)
{
  const Roll *self = data;
  Member *member = get_member(self, self->member_of[part]);

  member->lead += function == member->entry ? cost : -cost;
  if (member->lead < 0) {
    member->lead = -member->lead;
    member->entry = function;
  }
}

/* A graph has no stacks, so its entry is the own function that other code calls for most. */
static void
vote_in_graph(Roll *self, guint32 part, gint64 weight)
{
  const EmberSnapshot *snapshot = self->survey->snapshot;
  const EmberRows *calls = &snapshot->profile->parts[part].call_costs;
  const guint8 *is_own = self->survey->ownership.is_own;
  guint32 entry = EMBER_NONE;
  gint64 most = 0;

  for (guint32 row = 0; row < calls->length; row++) {
    const EmberEdge edge = snapshot->profile->edges[calls->ids[row]];
    const gint64 cost = measure_row(snapshot->query->metric, calls, row);

    if (cost > most && (is_own[edge.caller] || is_own[edge.callee])) {
      entry = is_own[edge.caller] ? edge.caller : edge.callee;
      most = cost;
    }
  }
  vote(self, part, entry, weight);
}

static void
find_entries(Roll *self, const gint64 *part_costs)
{
  const EmberOwnership *ownership = &self->survey->ownership;
  const EmberProfile *profile = self->survey->snapshot->profile;
  const EmberFrames *frames = ownership->stacks->frames;
  g_autofree guint32 *outermost = g_new0(guint32, frames->length);

  for (guint32 frame = 1; frame < frames->length; frame++) {
    const guint32 above = outermost[frames->parent[frame]];

    outermost[frame] = above != EMBER_ROOT ? above : ownership->owner[frame];
  }
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (self->member_of[part] == EMBER_NONE)
      continue;
    if (profile->parts[part].samples.length > 0)
      visit_samples(self, part, outermost, vote, self);
    else
      vote_in_graph(self, part, part_costs[part]);
  }
}

/* Groups of peers */

static int
compare_costs(gconstpointer left, gconstpointer right, gpointer roll)
{
  return EMBER_COMPARE(get_member(roll, *(const guint32 *) right)->cost,
                       get_member(roll, *(const guint32 *) left)->cost);
}

/* Arrays of the members that may be peers. */
static GPtrArray *
gather(const Roll *self)
{
  g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify) g_array_unref);

  for (guint32 id = 0; id < self->members->len; id++) {
    const Member *member = get_member(self, id);
    g_autoptr(GString) key = g_string_new(NULL);

    if (member->entry == EMBER_NONE && !is_rank(self, member))
      continue;
    if (!is_rank(self, member))
      g_string_printf(key, "%u %u ", member->entry,
                      self->kind == EMBER_FINDING_SLOW_THREAD ? member->process : 0);
    for (const char *at = member->name; *at != '\0'; at++) {
      if (!g_ascii_isdigit(*at))
        g_string_append_c(key, *at);
    }

    GArray *group = g_hash_table_lookup(known, key->str);

    if (group == NULL) {
      group = g_array_new(FALSE, FALSE, sizeof(guint32));
      g_ptr_array_add(groups, group);
      g_hash_table_insert(known, g_strdup(key->str), group);
    }
    g_array_append_val(group, id);
  }
  return groups;
}

static gboolean
start_together(const Member *slow, const Member *other)
{
  return slow->start == EMBER_NO_TIME || other->start == EMBER_NO_TIME ||
         fabs((double) other->start - (double) slow->start) <=
             MOST_DELAY * ((double) slow->end - (double) slow->start);
}

static gint64
get_cost_at(const Roll *self, const GArray *group, guint index)
{
  return get_member(self, g_array_index(group, guint32, index))->cost;
}

/* Of all but the first of a sorted @group. */
static gint64
get_median(const Roll *self, const GArray *group)
{
  const gint64 upper = get_cost_at(self, group, group->len / 2);
  const gint64 lower = get_cost_at(self, group, (group->len + 1) / 2);

  return lower + (upper - lower) / 2;
}

/* Leaves the slowest member first in @group and its peers behind it. Returns by how much it exceeds
 * their median, or 0 if that is not worth telling. */
static gint64
judge(const Roll *self, GArray *group)
{
  const EmberSnapshot *snapshot = self->survey->snapshot;
  const guint n_alike = group->len;
  guint length = 1;
  gint64 total;

  g_array_sort_with_data(group, compare_costs, (gpointer) self);

  const Member *slow = get_member(self, g_array_index(group, guint32, 0));

  total = slow->cost;
  for (guint i = 1; i < n_alike; i++) {
    const guint32 id = g_array_index(group, guint32, i);

    /* The clocks of hosts differ. */
    if (is_rank(self, slow) || start_together(slow, get_member(self, id))) {
      g_array_index(group, guint32, length++) = id;
      total += get_member(self, id)->cost;
    }
  }
  g_array_set_size(group, length);
  if (length <= LEAST_PEERS || 2 * length < n_alike ||
      !ember_is_share(total, LEAST_GROUP_SHARE, snapshot->total))
    return 0;

  const gint64 median = get_median(self, group);
  const double error = sqrt(((double) slow->cost + (double) median) * snapshot->event->period);
  const guint quarter = (length - 1) / 4;

  /* Processes of one program may each have another input, unless they cost alike. */
  if (self->kind == EMBER_FINDING_SLOW_PROCESS && !is_rank(self, slow) &&
      ember_is_share(get_cost_at(self, group, 1 + quarter), LEAST_RATIO,
                     get_cost_at(self, group, length - 1 - quarter)))
    return 0;
  if (!ember_is_share(slow->cost, LEAST_RATIO, median) ||
      !ember_is_share(median, LEAST_PEER_SHARE, slow->cost) ||
      (double) (slow->cost - median) < LEAST_DEVIATIONS * error)
    return 0;
  return slow->cost - median;
}

/* Where the excess lies */

typedef struct {
  double *excess; /* by function */
  double weight;  /* of the part at hand */
} Excess;

static void
add_excess(gpointer data, guint32 part, guint32 function, gint64 cost)
{
  const Excess *self = data;

  if (function != EMBER_NONE)
    self->excess[function] += self->weight * (double) cost;
}

static void
blame(const Roll *self, const GArray *group, EmberOverviewFinding *finding)
{
  const EmberSnapshot *snapshot = self->survey->snapshot;
  const EmberProfile *profile = snapshot->profile;
  g_autofree double *weights = g_new0(double, self->members->len);
  g_autofree double *by_function = g_new0(double, profile->n_functions);
  Excess excess = { by_function };
  guint32 most = 0;

  for (guint i = 0; i < group->len; i++)
    weights[g_array_index(group, guint32, i)] = i == 0 ? 1 : -1.0 / (group->len - 1);
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *own = &profile->parts[part].self_costs;

    excess.weight = self->member_of[part] != EMBER_NONE ? weights[self->member_of[part]] : 0;
    if (excess.weight == 0)
      continue;
    visit_samples(self, part, self->survey->ownership.owner, add_excess, &excess);
    /* A graph's rows are as recorded, so they hold only where nothing is filtered. */
    for (guint32 row = 0; ember_snapshot_get_graph(snapshot) != NULL && row < own->length; row++)
      add_excess(&excess, part, own->ids[row], measure_row(snapshot->query->metric, own, row));
  }
  for (guint32 function = 1; function < profile->n_functions; function++) {
    if (by_function[function] > by_function[most])
      most = function;
  }
  if (by_function[most] >= EMBER_LEAST_BLAME * (double) (finding->cost - finding->typical)) {
    finding->function = most;
    finding->function_cost = (gint64) MIN(round(by_function[most]), 0x1p62);
  }
}

static void
find_slow_member(const EmberSurvey *survey, EmberFindingKind kind, const gint64 *part_costs)
{
  g_auto(Roll) roll = { 0 };
  const GArray *worst = NULL;
  gint64 most = 0;

  roll_init(&roll, survey, kind, part_costs);
  if (roll.members->len <= LEAST_PEERS || g_cancellable_is_cancelled(survey->cancellable))
    return;
  find_entries(&roll, part_costs);

  g_autoptr(GPtrArray) groups = gather(&roll);

  for (guint i = 0; i < groups->len; i++) {
    const gint64 excess = judge(&roll, groups->pdata[i]);

    if (excess > most) {
      worst = groups->pdata[i];
      most = excess;
    }
  }
  if (worst == NULL)
    return;

  EmberOverviewFinding *finding =
      ember_survey_add_finding(survey, kind, get_cost_at(&roll, worst, 0));

  finding->count = worst->len - 1;
  finding->typical = get_median(&roll, worst);
  /* The others wait for it, however small its share of a large job is. */
  finding->weight = (double) most / (double) finding->cost;
  finding->parts = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 part = 0; part < survey->snapshot->profile->n_parts; part++) {
    if (roll.member_of[part] == g_array_index(worst, guint32, 0))
      g_array_append_val(finding->parts, part);
  }
  blame(&roll, worst, finding);
}

void
ember_survey_examine_peers(const EmberSurvey *self, const gint64 *part_costs)
{
  find_slow_member(self, EMBER_FINDING_SLOW_PROCESS, part_costs);
  find_slow_member(self, EMBER_FINDING_SLOW_THREAD, part_costs);
}
