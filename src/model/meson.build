model_sources = run_command(list_files, meson.current_source_dir(), '*.c', check: true).stdout().split()
model_deps = [formats_dep, render_dep]

model_dep = declare_dependency(
  link_with: static_library('ember-model', model_sources, dependencies: model_deps + []),
  include_directories: '.',
  dependencies: model_deps,
)
