with_display = find_program('harness/with-display')

harness_sources = [
  'harness/ember-flame-harness.c',
  'harness/ember-harness.c',
  'harness/ember-keys.c',
  'harness/ember-tool-harness.c',
]
harness_deps = [app_dep, support_dep, dependency('gtk4-x11')]
harness_dep = declare_dependency(
  link_with: static_library('ember-harness', harness_sources, dependencies: harness_deps),
  sources: compiled_schema,
  include_directories: ['harness', '../model'],
  dependencies: harness_deps,
)

foreach source : [
  'dialogs/test-export-dialog.c',
  'dialogs/test-record.c',
  'dialogs/test-symbols.c',
  'panes/test-activity.c',
  'panes/test-comparison.c',
  'panes/test-details.c',
  'panes/test-durations.c',
  'panes/test-filters.c',
  'panes/test-panes.c',
  'panes/test-parts.c',
  'views/test-call-graph-view.c',
  'views/test-call-tree.c',
  'views/test-code-views.c',
  'views/test-control-flow-view.c',
  'views/test-find-and-copy.c',
  'views/test-flame-view.c',
  'views/test-heap.c',
  'views/test-overview.c',
  'views/test-timeline.c',
  'views/test-view-jobs.c',
  'views/test-view-options.c',
  'views/test-view-states.c',
  'widgets/test-gtk-internals.c',
  'widgets/test-picker.c',
  'widgets/test-table-geometry.c',
  'widgets/test-table.c',
  'window/test-dump-now.c',
  'window/test-first-screen.c',
  'window/test-gallery.c',
  'window/test-keyboard.c',
  'window/test-mishaps.c',
  'window/test-recent.c',
  'window/test-runtimes.c',
  'window/test-saving.c',
  'window/test-split.c',
  'window/test-tour.c',
  'window/test-window.c',
  'window/test-workspace.c',
]
  name = 'app-' + fs.stem(source).substring(5)
  env = test_env
  # One leak that is suppressed shows its origin only in a stack that is unwound through GLib.
  if name == 'app-runtimes'
    env.set('ASAN_OPTIONS', 'fast_unwind_on_malloc=0')
  endif
  test(name, with_display,
       args: executable('test-' + name, source, dependencies: harness_dep,
                        link_depends: demo_files, build_by_default: false),
       depends: cli, suite: 'app', env: env, protocol: 'tap', timeout: 600)
endforeach
