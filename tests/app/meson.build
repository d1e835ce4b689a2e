with_display = find_program('with-display')

harness_sources = [
  'ember-flame-harness.c',
  'ember-harness.c',
  'ember-tool-harness.c',
]
harness_deps = [app_dep, support_dep, dependency('gtk4-x11')]
harness_dep = declare_dependency(
  link_with: static_library('ember-harness', harness_sources, dependencies: harness_deps),
  sources: compiled_schema,
  include_directories: ['.', '../model'],
  dependencies: harness_deps,
)

foreach source : [
  'test-call-graph-view.c',
  'test-call-tree.c',
  'test-code-views.c',
  'test-comparison.c',
  'test-details.c',
  'test-export-dialog.c',
  'test-filters.c',
  'test-flame-view.c',
  'test-gallery.c',
  'test-keyboard.c',
  'test-mishaps.c',
  'test-panes.c',
  'test-record.c',
  'test-table.c',
  'test-timeline.c',
  'test-tour.c',
  'test-view-jobs.c',
  'test-view-states.c',
  'test-window.c',
  'test-workspace.c',
]
  name = 'app-' + fs.stem(source).substring(5)
  test(name, with_display,
       args: executable('test-' + name, source, dependencies: harness_dep,
                        link_depends: demo_files, build_by_default: false),
       suite: 'app', env: test_env, protocol: 'tap', timeout: 600)
endforeach
