#include "ember-titles.h"

#include <glib/gi18n.h>

const char *
ember_part_info_get_title(const EmberPartInfo *part)
{
  static const char *const made_up[] = {
    /* Translators: the first of the two columns of costs in a file that compares two runs. */
    NC_("part", "Before"),
    /* Translators: the second of them. */
    NC_("part", "After"),
    /* Translators: the stacks that were worked out from a call graph when it was exported. */
    NC_("part", "Estimated stacks"),
    NULL,
  };

  /* Only a part without ids gets a title, as a real thread may have the same name. */
  if (part->pid != 0 || part->thread != 0 || !g_strv_contains(made_up, part->name))
    return part->name;
  return g_dpgettext2(NULL, "part", part->name);
}

const char *
ember_tree_get_title(const EmberTree *tree, guint32 node)
{
  const EmberTreeNode *named = ember_tree_get_node(tree, node);

  if (named->kind == EMBER_NODE_ROOT)
    /* Translators: the frame of a flame graph that stands for the whole profile. */
    return C_("root frame", "all");
  if (named->kind == EMBER_NODE_PART)
    return ember_part_info_get_title(
        &ember_tree_get_snapshot(tree)->profile->parts[named->subject]);
  return ember_tree_get_name(tree, node);
}
