cli = executable('emberscope-cli', 'main.c', dependencies: layers['cli/commands'], install: true)
