programs_dep = declare_dependency(
  link_with: static_library('ember-test-program', 'ember-test-program.c',
    dependencies: support_dep, build_by_default: false),
  include_directories: '.',
  dependencies: support_dep,
)

foreach name : ['debug-info', 'jit-and-kernel', 'names', 'search', 'unwinder']
  program = executable('test-symbols-' + name, 'test-@0@.c'.format(name),
    dependencies: programs_dep, build_by_default: false)
  test('symbols-' + name, program, suite: 'symbols', env: test_env, protocol: 'tap', timeout: 300)
endforeach
