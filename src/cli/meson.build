cli = executable('emberscope-cli', 'main.c', dependencies: layers['cli/commands'], install: true)

# It runs the emberscope-cli that lies beside it, in the build folder too.
reduce = fs.copyfile('emberscope-reduce.py', 'emberscope-reduce', install: true,
                     install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
