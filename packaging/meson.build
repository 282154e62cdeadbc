# Man pages and shell completion come from the programs' own --help, so they cannot go stale.
if not meson.can_run_host_binaries()
  warning('The programs cannot run on this machine, so there are no man pages or completion.')
  subdir_done()
endif

help_reader = files('../tools/program_help.py')
# shell: [folder, the file's name]
completions = {
  'bash': ['bash-completion/completions', '@0@.bash'],
  'zsh': ['zsh/site-functions', '_@0@'],
  'fish': ['fish/vendor_completions.d', '@0@.fish'],
}

foreach program : programs
  custom_target(output: program.name() + '.1',
    command: [python, '-B', files('../tools/make-man-page'), program, '@OUTPUT@'],
    depend_files: help_reader, install: true, install_dir: get_option('mandir') / 'man1')
  foreach shell, place : completions
    custom_target(shell + '-completion-for-' + program.name(),
      output: place[1].format(program.name()),
      command: [python, '-B', files('../tools/make-completion'), shell, program, '@OUTPUT@'],
      depend_files: help_reader, install: true, install_dir: get_option('datadir') / place[0])
  endforeach
endforeach
