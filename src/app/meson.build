app_sources = run_command(list_files, meson.current_source_dir(), 'ember-*.c', check: true).stdout().split()
app_deps = [
  model_dep,
  dependency('gtk4', version: '>= 4.8'),
  dependency('libadwaita-1', version: '>= 1.2'),
  dependency('gtksourceview-5'),
  dependency('librsvg-2.0'),
]

# The resources register themselves, which they only do if they are linked whole.
app_resources = static_library('ember-resources', ui_resources, dependencies: gio)

app_dep = declare_dependency(
  link_with: static_library('ember-app', app_sources, dependencies: app_deps),
  link_whole: app_resources,
  include_directories: '.',
  dependencies: app_deps,
)

emberscope = executable('emberscope', 'main.c', compiled_schema, dependencies: app_dep,
                        link_depends: demo_files, install: true)
