core_dependencies += dependency('OpenCL')

core_sources += files(
  'accumulator.c',
  'bins.c',
  'devices.c',
  'glare.c',
  'host/any.c',
  'host/bands.c',
  'host/ceiling.c',
  'host/device.c',
  'host/each_value.c',
  'host/fold.c',
  'host/glare.c',
  'host/histogram.c',
  'host/line.c',
  'host/moments.c',
  'host/normal.c',
  'host/radial.c',
  'host/reader.c',
  'host/regions.c',
  'host/select.c',
  'host/spot.c',
  'host/spread.c',
  'host/stats.c',
  'host/sums.c',
  'job.c',
  'line_counts.c',
  'line_steps.c',
  'opencl/advice.c',
  'opencl/any.c',
  'opencl/buffers.c',
  'opencl/ceiling.c',
  'opencl/device.c',
  'opencl/discovery.c',
  'opencl/fold.c',
  'opencl/glare.c',
  'opencl/histogram.c',
  'opencl/line.c',
  'opencl/moments.c',
  'opencl/normal.c',
  'opencl/pass.c',
  'opencl/planes.c',
  'opencl/pocl_cache.c',
  'opencl/program.c',
  'opencl/queue.c',
  'opencl/radial.c',
  'opencl/regions.c',
  'opencl/resident.c',
  'opencl/select.c',
  'opencl/spot.c',
  'opencl/spread.c',
  'opencl/stats.c',
  'opencl/status.c',
  'opencl/sums.c',
  'opencl/tiles.c',
  'opencl/upload.c',
  'slices.c',
  'sums_check.c',
)

# The host's loops are built once for each width of vector, and one is picked at run time.
vector_widths = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma', '-mbmi2']
  vector_widths += {
    'avx2': avx2,
    'avx512': avx2 + ['-mavx512bw', '-mavx512dq', '-mavx512vl', '-mprefer-vector-width=512'],
  }
endif
foreach name, flags : vector_widths
  core_dependencies += declare_dependency(link_with: static_library('loops-' + name, 'host/loops.c',
    include_directories: include_directories('..'),
    c_args: flags + ['-DTR_HOST_LOOPS=tr_host_loops_' + name, '-fopenmp-simd', '-fno-trapping-math']
      + cc.get_supported_arguments('-Wno-pass-failed')))
endforeach
