model_sources = [
  'ember-call-list.c',
  'ember-document-compute.c',
  'ember-document-load.c',
  'ember-document-query.c',
  'ember-document-runs.c',
  'ember-document-search.c',
  'ember-document-selection.c',
  'ember-document-watch.c',
  'ember-document.c',
  'ember-figures.c',
  'ember-function-list.c',
  'ember-group-rows.c',
  'ember-job.c',
  'ember-lazy-list.c',
  'ember-narrowing.c',
  'ember-part.c',
  'ember-recording.c',
  'ember-sources.c',
]
model_deps = [formats_dep, render_dep]

model_dep = declare_dependency(
  link_with: static_library('ember-model', model_sources, dependencies: model_deps + []),
  include_directories: '.',
  dependencies: model_deps,
)
