executable('resident', 'resident.c', dependencies: core)
executable('decode', 'decode.c', dependencies: core)
executable('watch', 'watch.c', dependencies: core)
executable('regions', 'regions.c', dependencies: core)
if host_machine.cpu_family() == 'x86_64'
  executable('limits', 'limits.c', dependencies: core, c_args: '-fno-tree-vectorize')
endif
