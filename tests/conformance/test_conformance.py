"""Runs the conformance program on each device, and on devices made to act as lesser ones.

PoCL takes over a second to build each kernel for each kind of pixel, so every kind goes through the
sums and the normals there, and the rest is shared out. Run the program with no arguments for all.
"""
import os
import subprocess

import pytest

from support import BUILD, oclgrind

PROGRAM = BUILD / "tests/conformance/conformance"
OPERATIONS = ["profile", "line", "radial", "stats", "histogram", "any", "spot", "normal", "beam"]
OTHERS = "op=line,radial,stats,histogram,any,spot,beam"
MASKED = [f"masked-{name}" for name in
          ["sums", "stats", "histogram", "any", "line", "radial", "spot", "normal", "moments",
           "select", "regions"]]


def conform(*arguments, limits="", under=(), env=None):
    done = subprocess.run([*under, PROGRAM, *arguments], capture_output=True, text=True,
                          errors="replace",
                          env={**os.environ, "TRANSECT_OPENCL": limits, **(env or {})})
    # Oclgrind reports on standard error, and leaves the exit status alone.
    assert (done.returncode, done.stderr[:3000]) == (0, ""), done.stdout[-3000:]


def test_host():
    conform("device=host", "direct=10000")


@pytest.mark.parametrize("vectors", ["sse2", "avx2"])
def test_host_with_narrower_vectors(vectors):
    conform("device=host", "formats=u16,f32,rgb8", "pixels=9000", "direct=3000", "random=2",
            env={"TRANSECT_VECTORS": vectors})


@pytest.mark.parametrize("argument", ["op=profile,stat", "formats=u8,u61"])
def test_a_mistyped_name_is_refused(argument):
    done = subprocess.run([PROGRAM, "device=host", argument], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert f'"{argument.split(",")[1]}"' in done.stderr


def test_host_with_large_images_and_many_threads():
    conform("device=host", "formats=u16", "pixels=5000000", "direct=700000", "random=0",
            env={"TRANSECT_THREADS": "7"})


@pytest.mark.parametrize("op", ["profile", "normal"])
def test_opencl_with_every_kind_of_pixel(op):
    conform("device=cpu,gpu", f"op={op}")


@pytest.mark.parametrize("formats", ["u8,u16", "f32,f64", "rgb8"])
def test_opencl_with_every_operation(formats):
    conform("device=cpu,gpu", OTHERS, f"formats={formats}")


def test_opencl_with_masks_and_regions():
    conform("device=cpu,gpu", "op=select,regions,many-regions," + ",".join(MASKED), "formats=u16",
            "random=4")
    conform("device=cpu,gpu", "op=masked-sums,masked-regions", "formats=u8,f32", "random=4",
            "pixels=40000")


def test_opencl_weighs_light_by_solid_angle():
    conform("device=cpu,gpu", "op=masked-glare", "formats=f32", "pixels=700000", "random=4",
            limits="memory=2200000")


@pytest.mark.parametrize("shape", ["cpu-shape", "max-group=8", "no-fp64,max-group=4"])
def test_glare_under_oclgrind(shape):
    conform("device=gpu", "op=masked-glare", "formats=u8", "pixels=300", "random=0", limits=shape,
            under=oclgrind())


def test_masks_and_regions_go_in_bands():
    conform("device=cpu", "op=masked-sums,masked-stats,masked-line,masked-select,masked-regions",
            "formats=u16", "pixels=700000", "random=0", limits="memory=1100000")


@pytest.mark.parametrize("shape", ["cpu-shape", "gpu-shape"])
def test_full_tiles_and_bands(shape):
    large = "device=cpu", "pixels=700000", "random=4"
    conform(*large, "op=profile", "formats=u8,u16,f32", limits=shape)
    conform(*large, "op=stats", "formats=u8,u16", limits=shape)
    # The tallest image is for the overflow of integers. In floats it would take half a minute.
    conform(*large, "op=stats", "formats=f32", "rows=9001", limits=shape)


def test_images_beyond_a_buffer_go_in_bands_and_beyond_memory_in_turns():
    conform("device=cpu", "formats=u16,corrected16", "op=profile,line,stats,normal",
            "pixels=700000", "random=2", limits="memory=9000000")
    conform("device=cpu", "formats=u16", "op=profile,line,radial,histogram,any,normal",
            "pixels=700000", "random=2", limits="memory=1100000")


def test_without_fp64_and_with_small_groups():
    conform("device=cpu", "formats=f32,f64", "op=profile,stats,histogram,normal,beam",
            "pixels=20000", "random=4", limits="no-fp64,max-group=4")


# Oclgrind takes a buffer for unwritten beyond the host's last write to it, or to a freed one whose
# place it took. So each operation runs alone, and rings, whose buffer grows, go without that check.
# So does the spread of bytes, where it also doubts a pixel that shares a word with a row's padding.
# Its time goes by the work-item, and colours share a group's work out as bytes do.
@pytest.mark.parametrize("formats, group", [("u8", 32), ("f32", 32), ("rgb8", 8)])
@pytest.mark.parametrize("op", OPERATIONS)
def test_gpu_shape_under_oclgrind(op, formats, group):
    checked = op != "radial" and (op, formats) != ("stats", "u8")
    # Only the sums of bytes change their course after the 37th row.
    rows = 257 if (op, formats) == ("profile", "u8") else 37
    conform("device=gpu", f"op={op}", f"formats={formats}", "pixels=800", "random=1",
            f"rows={rows}", limits=f"max-group={group}",
            under=oclgrind(*["--uninitialized"] * checked))


@pytest.mark.parametrize("shape", ["cpu-shape", "max-group=8"])
def test_masks_and_regions_under_oclgrind(shape):
    conform("device=gpu", "op=" + ",".join(MASKED), "formats=u8", "pixels=300", "random=1",
            limits=shape, under=oclgrind())
    conform("device=gpu", "op=masked-sums,masked-stats,masked-regions", "formats=f32", "pixels=300",
            "random=0", limits=shape, under=oclgrind())


def test_gpu_shape_at_its_full_group_size_under_oclgrind():
    conform("device=gpu", "op=profile,stats", "formats=u16", "pixels=300", "random=0",
            under=oclgrind())


def test_decoded_and_corrected_pixels_in_the_gpu_shape_under_oclgrind():
    conform("device=gpu", "op=profile", "formats=linear8,corrected16", "pixels=300", "random=0",
            limits="max-group=8", under=oclgrind())


def test_cpu_shape_under_oclgrind():
    conform("device=gpu", "pixels=600", "random=1", "formats=u8,f32", "direct=0",
            limits="cpu-shape", under=oclgrind())
    conform("device=gpu", "op=profile", "pixels=600", "random=0", "formats=u16,rgb8",
            limits="cpu-shape", under=oclgrind())
