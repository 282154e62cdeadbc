"""Seeds for the formats that a library unpacks: recipes for fuzz_hdf5.c, and short videos."""
from pathlib import Path

from videos import MOVING, encode

ENTRY = """group e
attribute e s - NX_class NXentry
group e/data
attribute e/data S - NX_class NXdata
"""
RECIPES = {
    "plain": """data a u2 2x3x4 1 2 3
attribute a F8 3 element_size_um 1 0.5 0.5
attribute a S 3 DIMENSION_LABELS z y x
link b a
data c u1 3x4x3 9
attribute c s - CLASS IMAGE
attribute c s - INTERLACE_MODE INTERLACE_PIXEL
attribute c s - MATLAB_class uint8
choose a""",
    "netcdf": """data h I2 2x3x4 1 7 3
attribute h f4 - scale_factor 0.1
attribute h i8 - add_offset -2
attribute h I2 1 _FillValue 7
attribute h S - units nm
data time i8 2 1 3
attribute time S - units minutes
data y F8 3 0 1 2
attribute y s - units um
data x f4 4 0 2 4 6
attribute x s - units um
scales h time y x""",
    "unfinished": "chunks a f4 3x4x5 1x2x3 2x3x5",
    "virtual": """data a u2 1x3x4 1 2
chunks b u2 1x3x4 1x2x2 1x2x4
virtual v u2 3x3x4 a b
choose v""",
    "nexus": ENTRY + """attribute / S - default e
attribute e S - default data
attribute e/data S - signal n
attribute e/data S 3 axes t v u
data e/data/n i4 2x3x4 5 -6
attribute e/data/n S - interpretation image
data e/data/n_offset f4 - -100
data e/data/n_scaling_factor F8 1 0.5
data e/data/t f4 2 0 250
attribute e/data/t S - units ms
data e/data/u F8 4 0 1 2 3
attribute e/data/u S - units mm""",
    "eiger": ENTRY + """data e/definition S - NXmx
data e/data/data_000001 u4 2x3x4 1 4294967295 900
attribute e/data/data_000001 i4 - image_nr_low 1
data e/data/data_000002 u4 1x3x4 2
attribute e/data/data_000002 i4 - image_nr_low 3
group e/instrument
attribute e/instrument s - NX_class NXinstrument
group e/instrument/detector
link d e/instrument/detector
attribute d s - NX_class NXdetector
data d/description s - Dectris-EIGER
data d/pixel_mask u4 3x4 0 0 1 16 256
data d/saturation_value i4 - 900
data d/bit_depth_image i4 - 32
data d/frame_time f4 - 0.01
attribute d/frame_time s - units s
data d/x_pixel_size f4 - 75e-6
attribute d/x_pixel_size s - units m
data d/y_pixel_size f4 - 75e-6
attribute d/y_pixel_size s - units m""",
}
VIDEOS = {
    "reordered.mp4": "-c:v mpeg4 -g 2 -bf 1",
    "reordered.avi": "-c:v libx264 -g 2 -bf 1",
    "palette.avi": "-c:v rawvideo -pix_fmt pal8",
    "deep.mkv": "-c:v ffv1 -pix_fmt gbrp10le -write_crc32 0",
    "live.webm": "-c:v libvpx-vp9 -live 1",
    "packed.mov": "-c:v rawvideo -pix_fmt uyvy422",
}


def write(folder: Path) -> None:
    for name in "hdf5-recipe", "video":
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name, recipe in RECIPES.items():
        (folder / "hdf5-recipe" / name).write_text("HDF5\n" + recipe)
    for name, options in VIDEOS.items():
        encode(folder / "video" / name, MOVING[:4, :4, :6], options + " -fflags +bitexact")
