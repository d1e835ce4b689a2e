install_man('emberscope-cli.1', 'emberscope-reduce.1')
if get_option('gui')
  install_man('emberscope.1')
endif
