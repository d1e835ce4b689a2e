test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'app/leaks.supp',
})

support_deps = [formats_dep, render_dep]
support_dep = declare_dependency(
  link_with: static_library('ember-test-support',
    run_command(list_files, meson.current_source_dir(), 'support/*.c', check: true).stdout().split(),
    dependencies: support_deps),
  include_directories: 'support',
  dependencies: support_deps,
)

foreach suite : ['core', 'formats', 'analysis', 'render']
  foreach source : run_command(list_files, meson.current_source_dir(), suite / 'test-*.c', check: true).stdout().split()
    name = suite + '-' + fs.stem(source).substring(5)
    test(name, executable('test-' + name, source, dependencies: support_dep, build_by_default: false),
         suite: suite, env: test_env, protocol: 'tap', timeout: 300)
  endforeach
endforeach

foreach folder : ['cli', 'model', 'app', 'bench', 'fuzz']
  if fs.exists(folder / 'meson.build') and (get_option('gui') or folder in ['cli', 'fuzz'])
    subdir(folder)
  endif
endforeach
