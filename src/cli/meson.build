# The window takes the same options.
core_sources += files(
  'channels.c',
  'command_line.c',
  'guess.c',
  'option_table.c',
  'options.c',
)

cli_sources = files(
  'batch.c',
  'batch_writer.c',
  'bench.c',
  'commands.c',
  'devices.c',
  'help.c',
  'info.c',
  'main.c',
  'measure.c',
  'output.c',
  'pinned.c',
  'report.c',
)
