sources = files(
  'ember-call-tree-columns.c',
  'ember-call-tree-job.c',
  'ember-call-tree-view.c',
)
uses = ['render/flame', 'app/desktop', 'app/table', 'app/view']
