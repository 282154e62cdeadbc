executable('resident', 'resident.c', dependencies: core)
