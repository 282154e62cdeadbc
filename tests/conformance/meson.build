# Needs no test library, so that it can be taken to any machine with a device to check.
executable('conformance',
  files(
    'check_any.c',
    'check_histogram.c',
    'check_masked_places.c',
    'check_masked_values.c',
    'check_moments.c',
    'check_normal.c',
    'check_profile.c',
    'check_shapes.c',
    'check_spot.c',
    'check_stats.c',
    'main.c',
    'masked.c',
    'scene.c',
    'trial.c',
  ),
  dependencies: core)
