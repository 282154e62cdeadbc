dl = cc.find_library('dl', required: false)
opencl_headers = dependency('OpenCL').partial_dependency(compile_args: true, includes: true)

# Stands between a program and the ICD loader: linked first, or through LD_PRELOAD.
fault_layer = shared_library('fault-layer', 'fault.c', 'opencl_layer.c',
  dependencies: [opencl_headers, dl])

# transect-cli, with its calls to the system passing through system_layer.c.
wrapped = []
foreach name : ['main', 'malloc', 'calloc', 'realloc', 'free', 'open64',
                'pread64', 'write', 'fsync', 'linkat', 'rename']
  wrapped += '-Wl,--wrap=' + name
endforeach
executable('faulty-cli', cli_sources, 'sweep.c', 'system_layer.c',
  c_args: '-U_FORTIFY_SOURCE', link_args: wrapped, link_with: fault_layer, dependencies: core,
  link_depends: module_files)

shared_library('nvidia-opencl', 'mock_driver.c', soversion: '1', dependencies: opencl_headers)

executable('test_storm', 'test_storm.c', dependencies: core)

# Through LD_PRELOAD, it gives either program a simulated webcam in place of the kernel's devices.
shared_module('mock-webcam', 'mock_webcam.c', include_directories: core_includes)

shared_module('mock-busy', 'mock_busy.c')
