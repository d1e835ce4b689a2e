#include "ember-view-split.h"

#include "ember-pages.h"
#include "ember-properties.h"
#include "ember-view-half.h"

#include <math.h>

#define DEFAULT_VIEW "flame-graph"
#define LEAST_SHARE 0.1

typedef struct {
  EmberViewHalf *widget; /* made when it is first opened */
  const EmberPageInfo *wanted;
  gboolean is_wanted;
  gboolean is_chosen; /* by the user for this profile, so it is shown even if it is empty */
} Half;

struct _EmberViewSplit {
  GtkWidget parent_instance;

  GtkOverlay *overlay;
  GtkPaned *paned;
  GtkSizeGroup *corners; /* the tools, and the room that a half leaves for them */

  EmberDocument *document;
  Half halves[2];
  guint active;
  double share;
  gboolean is_arranging; /* so what happens to the halves and the divider is not the user's doing */
};

enum {
  PROP_SPLIT = 1,
  PROP_TOOLS,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

G_DEFINE_FINAL_TYPE(EmberViewSplit, ember_view_split, GTK_TYPE_WIDGET)

/* What a new half shows beside each view: the first of these that the profile can fill. */
static const struct {
  const char *view; /* NULL for any */
  const char *companion;
} companions[] = {
  { "source", "machine-code" }, { "machine-code", "source" }, { "control-flow", "machine-code" },
  { DEFAULT_VIEW, "timeline" }, { DEFAULT_VIEW, "source" },   { DEFAULT_VIEW, "call-tree" },
  { NULL, DEFAULT_VIEW },
};

static const EmberPageInfo *
find_page(const char *name)
{
  for (const EmberPageInfo *page = ember_view_pages; page->name != NULL; page++)
    if (g_strcmp0(page->name, name) == 0)
      return page;
  return NULL;
}

static gboolean
is_ready(EmberViewSplit *self)
{
  return self->document != NULL && ember_document_get_profile(self->document) != NULL;
}

static gboolean
is_open(EmberViewSplit *self, guint half)
{
  return self->halves[half].widget != NULL &&
         gtk_widget_get_visible(GTK_WIDGET(self->halves[half].widget));
}

static GtkStack *
get_stack(EmberViewSplit *self, guint half)
{
  return ember_view_half_get_stack(self->halves[half].widget);
}

static const char *
get_shown_name(EmberViewSplit *self, guint half)
{
  return gtk_stack_get_visible_child_name(get_stack(self, half));
}

static gboolean
has_focus(EmberViewSplit *self, guint half)
{
  return is_open(self, half) && (gtk_widget_get_state_flags(GTK_WIDGET(self->halves[half].widget)) &
                                 GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
}

static GtkOrientation
get_orientation(EmberViewSplit *self)
{
  return gtk_orientable_get_orientation(GTK_ORIENTABLE(self->paned));
}

static EmberSplit
get_direction(EmberViewSplit *self)
{
  return get_orientation(self) == GTK_ORIENTATION_HORIZONTAL ? EMBER_SPLIT_BESIDE
                                                             : EMBER_SPLIT_BELOW;
}

static void
set_direction(EmberViewSplit *self, EmberSplit split)
{
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self->paned), split == EMBER_SPLIT_BELOW
                                                                  ? GTK_ORIENTATION_VERTICAL
                                                                  : GTK_ORIENTATION_HORIZONTAL);
}

static EmberSplit
get_split(EmberViewSplit *self)
{
  return is_open(self, 0) && is_open(self, 1) ? get_direction(self) : EMBER_SPLIT_NONE;
}

static void
show_roles(EmberViewSplit *self)
{
  const EmberSplit split = get_split(self);

  for (guint i = 0; i < 2; i++)
    if (is_open(self, i))
      ember_view_half_set_role(self->halves[i].widget, split != EMBER_SPLIT_NONE, i == self->active,
                               split != (i == 0 ? EMBER_SPLIT_BESIDE : EMBER_SPLIT_BELOW));
}

/* The focus follows, so that Ctrl+C never copies from the other half. */
static void
activate(EmberViewSplit *self, guint half)
{
  const gboolean changes = half != self->active;

  self->active = half;
  show_roles(self);
  if (changes && has_focus(self, 1 - half) && !has_focus(self, half))
    ember_focus_content(GTK_WIDGET(get_stack(self, half)));
}

static guint
find_half(EmberViewSplit *self, const EmberViewHalf *widget)
{
  return widget == self->halves[1].widget;
}

static void
choose_view(EmberViewSplit *self, guint half, const char *name)
{
  self->halves[half].wanted = find_page(name);
  self->halves[half].is_wanted = TRUE;
  self->halves[half].is_chosen = TRUE;
}

static void
on_half_used(EmberViewSplit *self, EmberViewHalf *widget)
{
  if (!self->is_arranging && is_ready(self))
    activate(self, find_half(self, widget));
}

static void
on_half_switched(EmberViewSplit *self, EmberViewHalf *widget)
{
  const guint half = find_half(self, widget);

  choose_view(self, half, get_shown_name(self, half));
  activate(self, half);
}

static void arrange(EmberViewSplit *self);

static void
close_half(EmberViewSplit *self, guint half)
{
  activate(self, 1 - half);
  self->halves[half].is_wanted = FALSE;
  arrange(self);
}

static void
on_half_closed(EmberViewSplit *self, EmberViewHalf *widget)
{
  close_half(self, find_half(self, widget));
}

/* A half keeps its place and is only hidden when it is closed, because in GTK 4.8 a widget that
 * moves to another parent loses touch with its actions. */
static EmberViewHalf *
ensure_half(EmberViewSplit *self, guint half)
{
  EmberViewHalf *widget = self->halves[half].widget;

  if (widget != NULL)
    return widget;
  widget = self->halves[half].widget = ember_view_half_new(self->document);
  gtk_widget_set_visible(GTK_WIDGET(widget), FALSE);
  (half == 0 ? gtk_paned_set_start_child : gtk_paned_set_end_child)(self->paned,
                                                                    GTK_WIDGET(widget));
  gtk_size_group_add_widget(self->corners, ember_view_half_get_corner(widget));
  g_signal_connect_object(widget, "used", G_CALLBACK(on_half_used), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(widget, "switched", G_CALLBACK(on_half_switched), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(widget, "close", G_CALLBACK(on_half_closed), self, G_CONNECT_SWAPPED);
  return widget;
}

static gboolean
can_open(EmberViewSplit *self, const Half *half)
{
  const EmberPageFit fit = ember_page_judge(half->wanted, self->document);

  return half->is_wanted &&
         (fit == EMBER_PAGE_FILLED || (fit == EMBER_PAGE_EMPTY && half->is_chosen));
}

/* Shows as much of the wanted layout as the profile can fill. */
static void
arrange(EmberViewSplit *self)
{
  const char *views[2] = { NULL, NULL };

  if (!is_ready(self))
    return;
  for (guint i = 0; i < 2; i++)
    if (can_open(self, &self->halves[i]))
      views[i] = self->halves[i].wanted->name;
  if (views[0] == NULL && views[1] == NULL)
    views[self->halves[0].is_wanted ? 0 : 1] = DEFAULT_VIEW;

  self->is_arranging = TRUE;
  for (guint i = 0; i < 2; i++) {
    if (views[i] != NULL)
      ember_view_half_arrange(ensure_half(self, i), views[i]);
    if (self->halves[i].widget != NULL)
      gtk_widget_set_visible(GTK_WIDGET(self->halves[i].widget), views[i] != NULL);
  }
  self->is_arranging = FALSE;
  activate(self, views[self->active] != NULL ? self->active : 1 - self->active);
  gtk_widget_queue_allocate(GTK_WIDGET(self));
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_SPLIT]);
}

static const char *
choose_companion(EmberViewSplit *self, const char *view)
{
  for (guint i = 0; i < G_N_ELEMENTS(companions); i++) {
    const EmberPageInfo *page = find_page(companions[i].companion);

    if ((companions[i].view == NULL || g_str_equal(companions[i].view, view)) &&
        ember_page_judge(page, self->document) == EMBER_PAGE_FILLED)
      return page->name;
  }
  return DEFAULT_VIEW;
}

static void
set_split(EmberViewSplit *self, EmberSplit split)
{
  const guint other = 1 - self->active;

  if (!is_ready(self))
    return;
  if (split == EMBER_SPLIT_NONE) {
    close_half(self, other);
    return;
  }
  if (!is_open(self, other)) {
    choose_view(self, self->active, get_shown_name(self, self->active));
    choose_view(self, other, choose_companion(self, get_shown_name(self, self->active)));
  }
  set_direction(self, split);
  arrange(self);
}

static void
on_document_changed(EmberViewSplit *self, EmberChanges changes)
{
  /* Another file is being opened. A reload keeps the profile until the new one is there. */
  if (!is_ready(self))
    self->halves[0].is_chosen = self->halves[1].is_chosen = FALSE;
  if (changes & EMBER_CHANGED_QUERY)
    arrange(self);
}

static void
on_divider_moved(EmberViewSplit *self)
{
  const int size = gtk_widget_get_size(GTK_WIDGET(self->paned), get_orientation(self));

  if (!self->is_arranging && size > 0 && get_split(self) != EMBER_SPLIT_NONE)
    self->share = (double) gtk_paned_get_position(self->paned) / size;
}

static void
ember_view_split_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                         int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure(GTK_WIDGET(EMBER_VIEW_SPLIT(widget)->overlay), orientation, for_size, minimum,
                     natural, NULL, NULL);
}

/* The share outlasts a turn, and a view that pushed the divider aside for a while. */
static void
ember_view_split_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  EmberViewSplit *self = EMBER_VIEW_SPLIT(widget);
  const int size = get_orientation(self) == GTK_ORIENTATION_HORIZONTAL ? width : height;

  self->is_arranging = TRUE;
  gtk_paned_set_position(self->paned, (int) round(self->share * size));
  gtk_widget_allocate(GTK_WIDGET(self->overlay), width, height, baseline, NULL);
  self->is_arranging = FALSE;
}

static void
ember_view_split_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id == PROP_SPLIT)
    g_value_set_enum(value, (int) get_split(EMBER_VIEW_SPLIT(object)));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void
ember_view_split_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EmberViewSplit *self = EMBER_VIEW_SPLIT(object);

  if (id == PROP_SPLIT) {
    set_split(self, g_value_get_enum(value));
  } else if (id == PROP_TOOLS) {
    gtk_overlay_add_overlay(self->overlay, g_value_get_object(value));
    gtk_size_group_add_widget(self->corners, g_value_get_object(value));
  } else {
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

static void
ember_view_split_dispose(GObject *object)
{
  EmberViewSplit *self = EMBER_VIEW_SPLIT(object);

  self->document = NULL;
  self->halves[0].widget = self->halves[1].widget = NULL;
  if (self->overlay != NULL)
    gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->overlay)));
  g_clear_object(&self->corners);
  G_OBJECT_CLASS(ember_view_split_parent_class)->dispose(object);
}

static void
ember_view_split_class_init(EmberViewSplitClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);

  object_class->dispose = ember_view_split_dispose;
  object_class->get_property = ember_view_split_get_property;
  object_class->set_property = ember_view_split_set_property;
  GTK_WIDGET_CLASS(klass)->measure = ember_view_split_measure;
  GTK_WIDGET_CLASS(klass)->size_allocate = ember_view_split_size_allocate;

  properties[PROP_SPLIT] =
      g_param_spec_enum("split", NULL, NULL, EMBER_TYPE_SPLIT, EMBER_SPLIT_NONE, EMBER_READ_WRITE);
  properties[PROP_TOOLS] = g_param_spec_object("tools", NULL, NULL, GTK_TYPE_WIDGET,
                                               G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties(object_class, N_PROPS, properties);
}

static void
ember_view_split_init(EmberViewSplit *self)
{
  self->paned = g_object_new(GTK_TYPE_PANED, "resize-start-child", FALSE, "shrink-start-child",
                             FALSE, "shrink-end-child", FALSE, NULL);
  self->overlay = g_object_new(GTK_TYPE_OVERLAY, "child", self->paned, NULL);
  self->corners = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
  gtk_widget_set_parent(GTK_WIDGET(self->overlay), GTK_WIDGET(self));
  g_signal_connect_object(self->paned, "notify::position", G_CALLBACK(on_divider_moved), self,
                          G_CONNECT_SWAPPED);
}

void
ember_view_split_set_document(EmberViewSplit *self, EmberDocument *document)
{
  g_return_if_fail(EMBER_IS_VIEW_SPLIT(self) && self->document == NULL);

  const EmberViewLayout layout = ember_view_layout_recall();

  self->document = document;
  g_signal_connect_object(document, "changed", G_CALLBACK(on_document_changed), self,
                          G_CONNECT_SWAPPED);
  ember_view_split_set_layout(self, &layout);
}

gboolean
ember_view_split_build_next(EmberViewSplit *self)
{
  g_return_val_if_fail(EMBER_IS_VIEW_SPLIT(self), FALSE);

  for (guint i = 0; i < 2; i++)
    if (self->halves[i].is_wanted && ember_view_half_build_next(ensure_half(self, i)))
      return TRUE;
  return FALSE;
}

EmberViewLayout
ember_view_split_get_layout(EmberViewSplit *self)
{
  g_return_val_if_fail(EMBER_IS_VIEW_SPLIT(self), (EmberViewLayout){ 0 });

  const Half *halves = self->halves;
  const guint first = halves[0].is_wanted ? 0 : 1;

  return (EmberViewLayout){
    .split = halves[0].is_wanted && halves[1].is_wanted ? get_direction(self) : EMBER_SPLIT_NONE,
    .views = { halves[first].wanted->name, halves[1 - first].wanted->name },
    .share = self->share,
  };
}

void
ember_view_split_set_layout(EmberViewSplit *self, const EmberViewLayout *layout)
{
  g_return_if_fail(EMBER_IS_VIEW_SPLIT(self));

  for (guint i = 0; i < 2; i++) {
    const EmberPageInfo *page = find_page(layout->views[i]);

    self->halves[i].wanted = page != NULL ? page : find_page(DEFAULT_VIEW);
    self->halves[i].is_wanted = i == 0 || layout->split != EMBER_SPLIT_NONE;
    self->halves[i].is_chosen = FALSE;
  }
  self->share = layout->share > 0 ? CLAMP(layout->share, LEAST_SHARE, 1 - LEAST_SHARE) : 0.5;
  set_direction(self, layout->split);
  arrange(self);
}

EmberView *
ember_view_split_get_view(EmberViewSplit *self)
{
  g_return_val_if_fail(EMBER_IS_VIEW_SPLIT(self) && is_ready(self), NULL);

  return EMBER_VIEW(gtk_stack_get_visible_child(get_stack(self, self->active)));
}

GtkWidget *
ember_view_split_get_stack(EmberViewSplit *self, guint half)
{
  g_return_val_if_fail(EMBER_IS_VIEW_SPLIT(self) && half < 2, NULL);

  return is_open(self, half) ? GTK_WIDGET(get_stack(self, half)) : NULL;
}

/* The stack would hand the focus on to the view's first button. */
static void
show_in_active_half(EmberViewSplit *self, GtkWidget *view, gboolean takes_focus)
{
  GtkStack *stack = get_stack(self, self->active);
  const gboolean had_focus = has_focus(self, self->active);

  if (had_focus && view != gtk_stack_get_visible_child(stack))
    gtk_root_set_focus(gtk_widget_get_root(view), NULL);
  gtk_stack_set_visible_child(stack, view);
  if (had_focus || takes_focus)
    ember_focus_content(view);
}

EmberView *
ember_view_split_show(EmberViewSplit *self, const char *name)
{
  g_return_val_if_fail(EMBER_IS_VIEW_SPLIT(self) && is_ready(self), NULL);

  const guint other = 1 - self->active;
  GtkWidget *view;

  if (is_open(self, other) && g_str_equal(get_shown_name(self, other), name) &&
      !g_str_equal(get_shown_name(self, self->active), name))
    activate(self, other);
  view = gtk_stack_get_child_by_name(get_stack(self, self->active), name);
  if (view == NULL || !gtk_widget_get_visible(view))
    return NULL;
  show_in_active_half(self, view, FALSE);
  return EMBER_VIEW(view);
}

void
ember_view_split_show_tab(EmberViewSplit *self, guint index)
{
  g_return_if_fail(EMBER_IS_VIEW_SPLIT(self) && is_ready(self));

  GtkWidget *view = ember_view_half_get_tab_view(self->halves[self->active].widget, index);

  if (view != NULL)
    show_in_active_half(self, view, TRUE);
}
