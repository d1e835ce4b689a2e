#include "ember-verdict-picture.h"

#include "ember-flame-svg.h"
#include "ember-picture-format.h"
#include "ember-save.h"
#include "ember-verdict-text.h"

#include <glib/gi18n.h>

gboolean
ember_verdict_picture_check(const char *path, GError **error)
{
  EmberPictureFormat format;

  return ember_picture_format_for_path(path, &format, error);
}

gboolean
ember_verdict_picture_save(const EmberVerdict *verdict, const char *path, GError **error)
{
  const EmberComparison *comparison = verdict->comparison;
  g_autoptr(EmberPanelSet) panels = ember_panel_set_new(&(EmberPanelSetOptions){
      .snapshot = comparison->sides[EMBER_SIDE_CANDIDATE].sum,
      .comparison = comparison,
      .kind = EMBER_LAYOUT_FLAME,
      .order = EMBER_ORDER_NAME,
      .direction = EMBER_PANELS_TOP_DOWN,
      .upward = TRUE,
  });
  g_autofree char *finding = ember_verdict_describe(verdict);
  g_autofree char *runs = ember_comparison_describe_runs(comparison);
  g_autofree char *subtitle =
      g_strjoin(" · ", ember_verdict_kind_get_title(verdict->kind, verdict->comparison->event),
                runs, finding, NULL);
  EmberFlameSvgOptions picture = ember_flame_svg_options_new(FALSE);
  EmberPictureFormat format;
  g_autoptr(GBytes) svg = NULL;
  g_autoptr(GBytes) file = NULL;

  if (!ember_picture_format_for_path(path, &format, error))
    return FALSE;
  picture.title = _("Flame Graph");
  picture.subtitle = subtitle;
  picture.style.comparison = comparison;
  svg = ember_flame_svg_write(panels, &picture, format, 1, error);
  file = svg != NULL ? ember_picture_convert(svg, format, 1, error) : NULL;
  return file != NULL && ember_save_bytes(path, file, NULL, error);
}
