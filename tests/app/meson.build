with_display = find_program('with-display')

harness_deps = [app_dep, support_dep, dependency('gtk4-x11')]
harness_dep = declare_dependency(
  link_with: static_library('ember-harness',
    run_command(list_files, meson.current_source_dir(), 'ember-*.c', check: true).stdout().split(),
    dependencies: harness_deps),
  sources: compiled_schema,
  include_directories: ['.', '../model'],
  dependencies: harness_deps,
)

foreach source : run_command(list_files, meson.current_source_dir(), 'test-*.c', check: true).stdout().split()
  name = 'app-' + fs.stem(source).substring(5)
  test(name, with_display,
       args: executable('test-' + name, source, dependencies: harness_dep,
                        link_depends: demo_files, build_by_default: false),
       suite: 'app', env: test_env, protocol: 'tap', timeout: 600)
endforeach
