test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'support/leaks.supp',
})

support_sources = [
  'support/ember-naive.c',
  'support/ember-test-callgrind.c',
  'support/ember-test-costs.c',
  'support/ember-test-folder.c',
  'support/ember-test-series.c',
  'support/ember-test-tsan.c',
  'support/ember-test.c',
]
support_deps = []
foreach folder : folders
  if folder not in window_folders and not folder.startswith('cli/')
    support_deps += layers[folder]
  endif
endforeach
support_dep = declare_dependency(
  link_with: static_library('ember-test-support', support_sources, dependencies: support_deps),
  include_directories: 'support',
  dependencies: support_deps,
)

unit_tests = {
  'core': [
    'test-arena.c',
    'test-builder.c',
    'test-decimal.c',
    'test-cost-lines.c',
    'test-save.c',
  ],
  'process': [
    'test-tool.c',
  ],
  'record': [
    'test-callgrind-process.c',
    'test-command-line.c',
    'test-looks.c',
  ],
  'formats': [
    'test-advice.c',
    'test-accuracy.c',
    'test-callgrind-dialects.c',
    'test-callgrind-writer.c',
    'test-callgrind.c',
    'test-dart.c',
    'test-dftracer.c',
    'test-find-runs.c',
    'test-firefox.c',
    'test-folded.c',
    'test-foreign.c',
    'test-gecko.c',
    'test-heap-formats.c',
    'test-gperftools.c',
    'test-jfr.c',
    'test-json.c',
    'test-load.c',
    'test-perf-data.c',
    'test-perf.c',
    'test-perfetto.c',
    'test-pprof.c',
    'test-pstats.c',
    'test-pyinstrument.c',
    'test-series.c',
    'test-speedscope.c',
    'test-stackprof.c',
    'test-stream.c',
    'test-sysprof.c',
    'test-trace.c',
    'test-tracers.c',
    'test-v8.c',
    'test-writers.c',
  ],
  'analysis': [
    'test-comparison.c',
    'test-graph.c',
    'test-heat.c',
    'test-held.c',
    'test-kinds.c',
    'test-my-code.c',
    'test-names.c',
    'test-query.c',
    'test-stack-properties.c',
    'test-timeline.c',
    'test-trend.c',
  ],
  'code': [
    'test-annotation.c',
    'test-control-flow.c',
    'test-listing.c',
    'test-source-file.c',
  ],
  'render': [
    'test-abbreviations.c',
    'test-call-graph.c',
    'test-flame-chart.c',
    'test-flame-camera.c',
    'test-layout.c',
    'test-locale.c',
    'test-painter.c',
    'test-palette.c',
    'test-series-tracks.c',
    'test-thread-states.c',
    'test-time-window.c',
    'test-timeline.c',
  ],
}

foreach suite, sources : unit_tests
  foreach source : sources
    name = suite + '-' + fs.stem(source).substring(5)
    test(name, executable('test-' + name, suite / source, dependencies: support_dep,
                          build_by_default: false),
         suite: suite, env: test_env, protocol: 'tap', timeout: 300)
  endforeach
endforeach

subdir('cli')
# It compiles programs and records them with perf.
test('cli-perf-recordings', python, args: ['-B', files('cli/test_perf_recordings.py')],
     depends: cli, suite: 'cli', timeout: 600, env: cli_test_env)
subdir('fuzz')
subdir('symbols')
subdir('verdicts')
if get_option('gui')
  subdir('model')
  subdir('app')
  subdir('bench')
endif
