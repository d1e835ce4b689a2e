sources = files(
  'ember-trend-marks.c',
  'ember-trend-view.c',
)
uses = ['app/table', 'app/view']
