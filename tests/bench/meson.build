executable('resident', 'resident.c', dependencies: core)
executable('decode', 'decode.c', dependencies: core)
executable('watch', 'watch.c', dependencies: core)
executable('regions', 'regions.c', dependencies: core)
