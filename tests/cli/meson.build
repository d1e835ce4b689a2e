python = find_program('python3')

# Pictures draw text, and fontconfig keeps what it loads.
cli_test_env = {
  'EMBERSCOPE_CLI': cli.full_path(),
  'G_DEBUG': 'fatal-warnings',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.project_source_root() / 'tests/app/leaks.supp',
}

foreach source : run_command(list_files, meson.current_source_dir(), 'test_*.py', check: true).stdout().split()
  test('cli-' + fs.stem(source).substring(5).replace('_', '-'), python,
       args: ['-B', files(source)], depends: cli, suite: 'cli', timeout: 600,
       env: cli_test_env)
endforeach
