cli_sources = run_command(list_files, meson.current_source_dir(), '*.c', check: true).stdout().split()
cli_links = fs.exists('../analysis/ember-snapshot.c') and fs.exists('../formats/ember-load.c')

cli = executable('emberscope-cli', cli_sources,
  dependencies: [config_dep, formats_dep, render_dep],
  build_by_default: cli_links,
  install: cli_links,
)
