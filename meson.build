project('transect', 'c', 'cpp',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'debug=true', 'optimization=3'])

cc = meson.get_compiler('c')
python = find_program('python3')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DTR_VERSION="@0@"'.format(meson.project_version()),
  # A fused multiply-add rounds differently, and the same pixel must read the same on every device.
  '-ffp-contract=off',
  '-fno-math-errno',
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
                             '-Wformat=2', '-Wwrite-strings', '-Wno-format-truncation'),
  language: 'c')

core_includes = include_directories('src')
# Each folder adds its files and libraries to these.
core_sources = []
core_dependencies = [dependency('threads'), dependency('dl'), cc.find_library('m')]
# name: {'sources': …, 'dependencies': …}; see src/base/module.h.
modules = {}

subdir('src/base')
subdir('src/model')
subdir('src/formats')
subdir('src/sources')
subdir('src/numerics')
subdir('kernels')
subdir('src/backends')
subdir('src/operations')
subdir('src/analysis')
subdir('src/export')
subdir('src/render')
subdir('src/lab')
subdir('src/cli')

core_library = static_library('transect-core', core_sources,
  include_directories: core_includes, dependencies: core_dependencies)
# A program offers the whole core to its modules.
export_to_modules = '-Wl,--export-dynamic-symbol=tr_*'
# AddressSanitizer finds C++'s `throw` only at start-up, which is before any module is loaded.
early_cpp = get_option('b_sanitize') == 'none' ? [] : [
  '-Wl,--push-state,--no-as-needed,-lstdc++,--pop-state']
core = declare_dependency(link_whole: core_library, link_args: [export_to_modules, early_cpp],
  include_directories: core_includes, dependencies: core_dependencies)

module_files = []
foreach name, module : modules
  module_files += shared_module('transect-' + name, kwargs: module, name_prefix: '',
    include_directories: core_includes, gnu_symbol_visibility: 'hidden',
    install: true, install_dir: 'lib/transect')
endforeach

# Modules share the core's types, so building a program must not leave them stale.
programs = [executable('transect-cli', cli_sources, dependencies: core,
  link_depends: module_files, install: true)]

gtk = dependency('gtk4', version: '>= 4.8', required: get_option('gui'), include_type: 'system')
adwaita = dependency('libadwaita-1', version: '>= 1.2', required: get_option('gui'),
  include_type: 'system')
if gtk.found() and adwaita.found()
  gnome = import('gnome')
  i18n = import('i18n')
  app_sources = []
  app_dependencies = [core, drawing, gtk, adwaita]
  app_arguments = []
  subdir('po')
  subdir('data')
  subdir('ui')
  subdir('src/app')
  programs += executable('transect', app_sources, dependencies: app_dependencies,
    c_args: app_arguments, c_pch: 'src/app/precompiled.h', link_depends: module_files,
    install: true)
endif

subdir('packaging')

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
