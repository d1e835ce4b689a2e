sources = files(
  'ember-banner.c',
  'ember-notice.c',
  'ember-overflow-row.c',
  'ember-picker.c',
  'ember-style.c',
  'ember-tabs.c',
  'ember-texture.c',
  'ember-tooltip-text.c',
  'ember-widgets.c',
)
uses = ['render/paint']
needs = [gtk]
