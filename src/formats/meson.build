formats_sources = run_command(list_files, meson.current_source_dir(), '*.c', check: true).stdout().split()
formats_deps = [core_dep]

formats_dep = declare_dependency(
  link_with: static_library('ember-formats', formats_sources, dependencies: formats_deps + [dependency('zlib'), dependency('libarchive'), dependency('yajl')]),
  include_directories: '.',
  dependencies: formats_deps,
)
