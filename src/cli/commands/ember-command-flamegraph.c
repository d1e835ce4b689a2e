/* flamegraph: a flame graph or treemap as SVG, PNG or PDF. */
#include "ember-caption.h"
#include "ember-cli.h"
#include "ember-decimal.h"
#include "ember-flame-chart.h"
#include "ember-flamegraph-arguments.h"
#include "ember-flamegraph-files.h"
#include "ember-flamegraph-options.h"
#include "ember-function-search.h"
#include "ember-picture-format.h"
#include "ember-ranking.h"
#include "ember-report-common.h"
#include "ember-resolve.h"

/* Narrower than this, a graph's estimate in full detail could have too many frames to write. */
#define MIN_SHARE_IN_FULL_DETAIL 4e-5

static double
get_min_share(const EmberFlameSvgOptions *picture)
{
  return MAX(picture->min_share, picture->min_width / picture->width);
}

static EmberPanelSet *
make_flame_chart(const EmberSnapshot *snapshot, const EmberFlamegraphFlags *flags,
                 const EmberFlameSvgOptions *picture, GError **error)
{
  EmberTree *tree = ember_flame_chart_new(snapshot, get_min_share(picture), flags->reverse, error);

  if (tree == NULL)
    return NULL;
  return ember_panel_set_new_for_layout(
      ember_layout_new(tree, EMBER_LAYOUT_FLAME, EMBER_ORDER_TIME), !flags->inverted);
}

static EmberPanelSet *
make_panel_set(const EmberCli *cli, const EmberSnapshot *snapshot,
               const EmberFlamegraphFlags *flags, const EmberFlameSvgOptions *picture,
               GError **error)
{
  EmberPanelSetOptions panel_set = {
    .snapshot = snapshot,
    .comparison = picture->style.comparison,
    .sides = flags->side_by_side ? EMBER_PANELS_SIDE_BY_SIDE : flags->widths,
    .kind = flags->treemap ? EMBER_LAYOUT_TREEMAP : EMBER_LAYOUT_FLAME,
    .order = flags->order,
    .direction = flags->reverse ? EMBER_PANELS_BOTTOM_UP : EMBER_PANELS_TOP_DOWN,
    .by_part = flags->by_part,
    .upward = !flags->inverted,
    .bounded = get_min_share(picture) < MIN_SHARE_IN_FULL_DETAIL,
  };

  g_autofree guint8 *libraries = NULL;

  if (flags->flame_chart)
    return make_flame_chart(snapshot, flags, picture, error);
  if (!ember_my_code_find_libraries(&cli->analysis->my_code, snapshot->profile, &libraries, NULL,
                                    error))
    return NULL;
  panel_set.libraries = libraries;
  if (flags->around != NULL) {
    panel_set.direction = EMBER_PANELS_AROUND;
    panel_set.function =
        ember_resolve_function(snapshot, panel_set.comparison, flags->around, error);
    if (panel_set.function == EMBER_NONE)
      return NULL;
  }
  return ember_panel_set_new(&panel_set);
}

static void
warn_if_thinned(const EmberPanelSet *panel_set, const EmberFlameSvgOptions *picture)
{
  for (guint i = 0; i < panel_set->n_panels; i++) {
    const EmberLayout *layout = panel_set->panels[i].layout;
    const double wanted = MAX(picture->min_width, picture->min_share * picture->width);

    if (layout->kind == EMBER_LAYOUT_FLAME && layout->viewport.min_size > wanted) {
      ember_cli_warn(
          _("The graph has too many frames, so those narrower than %g pixels are left out."),
          layout->viewport.min_size);
      return;
    }
  }
}

static void
warn_if_empty(const EmberSnapshot *snapshot)
{
  g_autofree char *emptiness = ember_explain_emptiness(snapshot);

  if (emptiness != NULL)
    ember_cli_warn("%s", emptiness);
}

/* The cost that --total states, or 0 if there is none to heed. */
static gint64
take_total(const EmberPanelSet *panel_set, const EmberFlamegraphFlags *flags)
{
  const EmberTree *tree = panel_set->panels[0].layout->tree;
  const EmberEvent *event = ember_tree_get_snapshot(tree)->event;
  const gint64 actual = ember_tree_get_node(tree, EMBER_ROOT)->weight;
  char text[EMBER_DECIMAL_SIZE];
  gint64 total;

  if (flags->total == 0)
    return 0;
  total = ember_cost_multiply((gint64) ember_power_of_ten(event->scale), flags->total);
  if (total < actual)
    ember_cli_warn(_("--total is ignored, as it is less than the profile’s total of %s."),
                   ember_decimal_format(text, actual, event->scale));
  return total > actual && actual > 0 ? total : 0;
}

static gboolean
write_output(EmberCli *cli, GBytes *svg, const EmberFlamegraphFlags *flags, GError **error)
{
  g_autoptr(GBytes) file = flags->format == EMBER_PICTURE_SVG && flags->encoding != NULL
                               ? ember_flamegraph_encode(svg, flags->encoding, error)
                               : ember_picture_convert(svg, flags->format, flags->scale, error);

  return file != NULL && ember_save_bytes(cli->output_path, file, NULL, error);
}

static gboolean
run(EmberCli *cli, GError **error)
{
  EmberFlameSvgOptions picture;
  const EmberFlamegraphFlags *flags = ember_flamegraph_read_options(cli, &picture, error);
  g_autoptr(EmberSnapshotSet) snapshots = NULL;
  g_autoptr(EmberPanelSet) panel_set = NULL;
  g_autoptr(EmberNameAttributes) attributes = NULL;
  g_autoptr(GHashTable) colors = NULL;
  g_autoptr(GBytes) svg = NULL;
  g_autofree char *caption = NULL;
  g_autofree guint8 *matches = NULL;

  if (flags == NULL)
    return FALSE;
  if (flags->attributes_path != NULL && flags->attributes_path[0] != '\0') {
    picture.attributes = attributes =
        ember_flamegraph_read_attributes(flags->attributes_path, error);
    if (attributes == NULL)
      return FALSE;
  }
  if (flags->keeps_palette) {
    picture.fixed_colors = colors = ember_flamegraph_read_palette(error);
    if (colors == NULL)
      return FALSE;
  }
  if (flags->flame_chart) {
    cli->load.keep |= EMBER_KEEP_TIMES;
    cli->load.keep_order = TRUE;
  }
  snapshots = ember_cli_take_snapshots(cli, !flags->flame_chart && !flags->by_part, error);
  if (snapshots == NULL)
    return FALSE;

  const EmberSnapshot *snapshot = snapshots->snapshot;
  const EmberComparison *comparison = snapshots->comparison;

  picture.style.comparison = comparison;
  panel_set = make_panel_set(cli, snapshot, flags, &picture, error);
  if (panel_set == NULL)
    return FALSE;

  if (flags->search != NULL &&
      (matches = ember_profile_search(snapshot->profile, flags->search, NULL, error)) == NULL)
    return FALSE;
  picture.style.matches = matches;
  caption = ember_caption_new(snapshot, comparison, picture.style.count_name, picture.style.factor,
                              picture.style.full_command);
  if (picture.subtitle == NULL)
    picture.subtitle = caption;
  picture.style.total = take_total(panel_set, flags);
  svg = ember_flame_svg_write(panel_set, &picture, flags->format, flags->scale, error);
  if (svg == NULL)
    return FALSE;
  if (comparison == NULL)
    warn_if_empty(snapshot);
  warn_if_thinned(panel_set, &picture);
  return write_output(cli, svg, flags, error) &&
         (colors == NULL || ember_flamegraph_write_palette(colors, error));
}

const EmberCommand ember_command_flamegraph = {
  .name = "flamegraph",
  .summary = N_("Draw a flame graph or a treemap as SVG, PNG or PDF"),
  .examples = N_("The name after -o chooses the kind of file; the default is SVG.\n"
                 "Without a FILE, it reads standard input. The options of flamegraph.pl\n"
                 "may be abbreviated, as there.\n\n"
                 "Examples:\n"
                 "  emberscope-cli flamegraph callgrind.out.1234 -o flames.svg\n"
                 "  emberscope-cli flamegraph out.folded --colors java --width 1600 > flames.svg\n"
                 "  emberscope-cli flamegraph perf.data --reverse --inverted -o callers.png\n"
                 "  emberscope-cli flamegraph --base before.folded after.folded -o change.svg\n"),
  .options = ember_flamegraph_options,
  .flags = EMBER_COMMAND_COMPARES | EMBER_COMMAND_IS_FILTER,
  .run = run,
  .respell = ember_flamegraph_respell_arguments,
};
