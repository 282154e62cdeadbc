executable('write-exr', 'write_exr.cpp', dependencies: openexr)
