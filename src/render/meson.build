render_sources = run_command(list_files, meson.current_source_dir(), '*.c', check: true).stdout().split()
render_deps = [analysis_dep, dependency('pangocairo')]

render_resources = gnome.compile_resources('ember-render-resources', 'ember-render.gresource.xml',
  c_name: 'ember_render',
)

render_dep = declare_dependency(
  link_with: static_library('ember-render', render_sources, render_resources,
    dependencies: render_deps + [dependency('librsvg-2.0'), dependency('cairo-pdf'), dependency('libxxhash')]),
  include_directories: '.',
  dependencies: render_deps,
)
