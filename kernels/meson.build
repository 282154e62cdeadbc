kernel_files = files(
  'any.cl',
  'ceiling.cl',
  'fold.cl',
  'histogram.cl',
  'line.cl',
  'moments.cl',
  'normal.cl',
  'pixels.cl',
  'radial.cl',
  'real.cl',
  'regions.cl',
  'select.cl',
  'spot_grow.cl',
  'spot_measure.cl',
  'stats.cl',
  'sums.cl',
  'sums_cpu.cl',
  'sums_cpu_grey.cl',
  'sums_gpu.cl',
  '../src/backends/shared.h',
)
subdir('lab')

core_sources += custom_target('kernel-sources',
  input: kernel_files,
  output: 'kernel_sources.c',
  command: [python, files('../tools/embed-kernels'), '@OUTPUT@', '@INPUT@'])
