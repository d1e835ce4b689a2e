sources = files(
  'ember-box-filler.c',
  'ember-color.c',
  'ember-glide.c',
  'ember-picture.c',
  'ember-picture-format.c',
  'ember-labels.c',
  'ember-palette.c',
  'ember-rect.c',
  'ember-svg.c',
)
uses = ['analysis/kinds', 'analysis/names']
needs = [cairo_pdf, librsvg, pangocairo, xxhash]
