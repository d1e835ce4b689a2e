sources = files(
  'ember-box-filler.c',
  'ember-color.c',
  'ember-drawing.c',
  'ember-image.c',
  'ember-labels.c',
  'ember-palette.c',
  'ember-rect.c',
  'ember-svg.c',
)
uses = ['core/profile']
needs = [cairo_pdf, librsvg, pangocairo, xxhash]
