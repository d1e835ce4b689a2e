core_sources = run_command(list_files, meson.current_source_dir(), '*.c', check: true).stdout().split()
core_deps = [gio, libm, config_dep]

core_dep = declare_dependency(
  link_with: static_library('ember-core', core_sources, dependencies: core_deps + [dependency('libxxhash')]),
  include_directories: '.',
  dependencies: core_deps,
)
