python = find_program('python3')

# Pictures draw text, and fontconfig keeps what it loads.
cli_test_env = {
  'EMBERSCOPE_CLI': cli.full_path(),
  'G_DEBUG': 'fatal-warnings',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.project_source_root() / 'tests/support/leaks.supp',
}

foreach source : [
  'test_annotate.py',
  'test_bench.py',
  'test_convert.py',
  'test_diff.py',
  'test_docs.py',
  'test_durations.py',
  'test_ember_files.py',
  'test_flamegraph.py',
  'test_flamegraph_in_browser.py',
  'test_flamegraph_pl.py',
  'test_gperftools.py',
  'test_input_limits.py',
  'test_jfr.py',
  'test_loading.py',
  'test_memory.py',
  'test_overview.py',
  'test_perf_data.py',
  'test_privacy.py',
  'test_process.py',
  'test_record.py',
  'test_reduce.py',
  'test_reports.py',
  'test_saving.py',
  'test_source_maps.py',
  'test_symbols.py',
  'test_terminal.py',
  'test_tree.py',
  'test_verdicts.py',
]
  test('cli-' + fs.stem(source).substring(5).replace('_', '-'), python,
       args: ['-B', files(source)], depends: [cli, reduce], suite: 'cli', timeout: 600,
       env: cli_test_env)
endforeach
