foreach program : get_option('gui') ? ['emberscope', 'emberscope-cli'] : ['emberscope-cli']
  install_data(program + '.bash', rename: program,
               install_dir: get_option('datadir') / 'bash-completion' / 'completions')
endforeach
