sources = files(
  'ember-breadcrumb.c',
  'ember-change-legend.c',
  'ember-flame-canvas.c',
  'ember-flame-options.c',
  'ember-flame-picture.c',
  'ember-flame-input.c',
  'ember-flame-panels.c',
  'ember-flame-recipe.c',
  'ember-flame-tooltip.c',
  'ember-flame-view.c',
  'ember-kind-legend.c',
)
uses = ['render/flame', 'app/desktop', 'app/view']
