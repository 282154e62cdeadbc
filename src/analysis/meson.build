core_dependencies += dependency('jansson', include_type: 'system')

core_sources += files(
  'accumulator.c',
  'accumulator_batch.c',
  'analysis.c',
  'batch.c',
  'batch_feed.c',
  'calibrate.c',
  'camera_parameters.c',
  'combining.c',
  'command_line.c',
  'curves.c',
  'evaluator.c',
  'files.c',
  'frame_warnings.c',
  'job_values.c',
  'json_arguments.c',
  'limits.c',
  'line_up.c',
  'live.c',
  'options.c',
  'pixels.c',
  'plotted.c',
  'reading.c',
  'reference_frames.c',
  'region_runs.c',
  'region_uses.c',
  'regions.c',
  'rgb_profile.c',
  'rows.c',
  'saved_parse.c',
  'saved_print.c',
  'skipping.c',
  'stream.c',
  'table_parameters.c',
  'units.c',
)

# The core so far holds every parser, and so is all that the fuzzer has to build.
fuzzed_sources = core_sources
fuzzed_dependencies = core_dependencies
