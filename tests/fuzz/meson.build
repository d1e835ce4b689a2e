fuzz_dep = declare_dependency(
  link_with: static_library('ember-fuzz', 'ember-fuzz-examine.c', 'ember-fuzz-saved.c',
    'ember-fuzz-symbols.c', 'ember-fuzz-targets.c', dependencies: support_dep, build_by_default: false),
  dependencies: support_dep,
)

foreach name : ['fixtures', 'limits', 'replay']
  program = executable('test-fuzz-' + name, 'test-@0@.c'.format(name), dependencies: fuzz_dep,
    build_by_default: false)
  # A sanitizer reserves terabytes of address space, so it cannot run under a limit on that.
  if name != 'limits' or get_option('b_sanitize') == 'none'
    test('fuzz-' + name, program, suite: 'fuzz', env: test_env, protocol: 'tap', timeout: 600)
  endif
endforeach

# Only tests/fuzz/run builds this, with clang. It is declared in every build for clang-tidy's sake.
executable('fuzzer', 'fuzzer.c', dependencies: fuzz_dep, link_args: '-fsanitize=fuzzer',
  build_by_default: false)
