core_sources = [
  'ember-arena.c',
  'ember-basics.c',
  'ember-builder-finish.c',
  'ember-builder.c',
  'ember-decimal.c',
  'ember-graph-builder.c',
  'ember-id-table.c',
  'ember-limits.c',
  'ember-merge.c',
  'ember-paths.c',
  'ember-positions.c',
  'ember-profile.c',
  'ember-rows.c',
  'ember-save.c',
  'ember-span-builder.c',
  'ember-stack-builder.c',
  'ember-strings.c',
  'ember-timeout.c',
]
core_deps = [gio, libm, config_dep]

core_dep = declare_dependency(
  link_with: static_library('ember-core', core_sources, dependencies: core_deps + [dependency('libxxhash')]),
  include_directories: '.',
  dependencies: core_deps,
)
