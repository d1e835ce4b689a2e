analysis_sources = run_command(list_files, meson.current_source_dir(), '*.c', check: true).stdout().split()
analysis_deps = [core_dep]

analysis_dep = declare_dependency(
  link_with: static_library('ember-analysis', analysis_sources, dependencies: analysis_deps + [cc.find_library('iberty')]),
  include_directories: '.',
  dependencies: analysis_deps,
)
