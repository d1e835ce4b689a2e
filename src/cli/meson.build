cli_sources = run_command(list_files, meson.current_source_dir(), '*.c', check: true).stdout().split()

cli = executable('emberscope-cli', cli_sources,
  dependencies: [config_dep, formats_dep, render_dep],
  install: true,
)
