#!/usr/bin/env python3
"""From a file to a column profile as CSV, whole process: Transect against its peers.

Usage: files.py [SIDE [PATH/TO/transect-cli]]        (8192 unless given)

Needs libvips-tools, python3-opencv, python3-tifffile, libij-java and a JDK. Times are medians of
five runs with the file in the page cache, memory is the peak resident size, and every answer is
checked. A peer that is not installed is left out aloud. The colour JPEG is run against
vips alone.
"""
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

BUILT = Path(__file__).resolve().parents[2] / "build/transect-cli"
IMAGEJ = Path("/usr/share/java/ij.jar")
RUNS = 5
LUMA = 0.2126, 0.7152, 0.0722
SAVE = "numpy.savetxt(sys.argv[2], sums, fmt='%d')"
WITH_NUMPY = f"""import sys, numpy
if sys.argv[1].endswith('.tif'):
    import tifffile
    pixels = tifffile.imread(sys.argv[1])
else:
    from PIL import Image
    pixels = numpy.asarray(Image.open(sys.argv[1]))
sums = pixels.sum(0, dtype='u4'); {SAVE}"""
WITH_OPENCV = f"""import sys, numpy, cv2
pixels = cv2.imread(sys.argv[1], cv2.IMREAD_UNCHANGED)
sums = cv2.reduce(pixels, 0, cv2.REDUCE_SUM, dtype=cv2.CV_64F)[0]; {SAVE}"""
WITH_IMAGEJ = """public class Profile { public static void main(String[] names) throws Exception {
    ij.ImagePlus image = ij.IJ.openImage(names[0]);
    image.setRoi(0, 0, image.getWidth(), image.getHeight());
    try (java.io.PrintWriter out = new java.io.PrintWriter(names[1])) {
        for (double mean : new ij.gui.ProfilePlot(image).getProfile())
            out.println(mean * image.getHeight());
    }
    System.exit(0);
} }"""


def make_files(folder, side):
    """A beam under noise, which compresses as a camera's frames do."""
    bump = np.exp(-np.linspace(-2, 2, side, dtype="f4") ** 2)
    noise = np.random.default_rng(1).integers(0, 64, (side, side), np.uint16)
    pixels = (50000 * bump[:, None] * bump).astype("u2") + noise
    tifffile.imwrite(folder / "plain.tif", pixels)
    tifffile.imwrite(folder / "deflate.tif", pixels, compression="zlib")
    Image.fromarray(pixels).save(folder / "16-bit.png", compress_level=3)
    grey = ((pixels >> 8) + (noise >> 3)).astype("u1")
    Image.fromarray(grey).save(folder / "grey.jpg", quality=90)
    Image.fromarray(np.dstack([grey, grey // 4 * 3, grey.T // 2])).save(folder / "colour.jpg",
                                                                        quality=90)
    sums = pixels.sum(0, float)
    return {"plain.tif": sums, "deflate.tif": sums, "16-bit.png": sums,
            "grey.jpg": np.asarray(Image.open(folder / "grey.jpg")).sum(0, float),
            "colour.jpg": np.asarray(Image.open(folder / "colour.jpg")).sum(0, float) @ LUMA}


def commands(cli, folder, image):
    """Each program's command, and the file that it writes. A CSV from vips has no luma."""
    def out(peer):
        return folder / f"{peer}.csv"
    yield "transect", [cli, "profile", image, "-o", out("transect")], out("transect")
    if image.name == "colour.jpg":
        columns = folder / "vips.raw"
        yield "vips", ["vips", "project", image, columns, folder / "rows.raw"], columns
        return
    yield "vips", ["vips", "project", image, out("vips"), out("rows")], out("vips")
    for peer, script in ("numpy", WITH_NUMPY), ("opencv", WITH_OPENCV):
        yield peer, [sys.executable, "-c", script, image, out(peer)], out(peer)
    yield "imagej", ["java", "-Djava.awt.headless=true", "-cp", f"{IMAGEJ}:{folder}", "Profile",
                     image, out("imagej")], out("imagej")


def run_once(command, folder):
    """Seconds and MiB. GNU time reads the memory, since a child of ours would start at our size."""
    began = time.perf_counter()
    subprocess.run(["time", "-f", "%M", "-o", folder / "memory", *command], check=True,
                   capture_output=True)
    return time.perf_counter() - began, int((folder / "memory").read_text()) / 1024


def read_sums(peer, out):
    if peer == "transect":
        return np.loadtxt(out, delimiter=",", skiprows=1)[:, 1]
    return np.fromfile(out, "u4").reshape(-1, 3) @ LUMA if out.suffix == ".raw" else np.loadtxt(out)


def compare(cli, folder, name, truth):
    """The programs take turns, so that other work on the machine slows them alike."""
    programs, runs = list(commands(cli, folder, folder / name)), defaultdict(list)
    for _ in range(RUNS):
        for program in list(programs):
            peer, command, out = program
            try:
                runs[peer].append(run_once(command, folder))
            except subprocess.CalledProcessError as error:
                print(f"{peer} is left out: {error.stderr.decode()[-200:]}", file=sys.stderr)
                programs.remove(program)
                continue
            np.testing.assert_allclose(read_sums(peer, out), truth,
                                       rtol=1e-2 if name.endswith("jpg") else 1e-5)
            out.unlink()
    ours = statistics.median(seconds for seconds, _ in runs["transect"])
    for peer, _, _ in programs:
        seconds, memory = map(statistics.median, zip(*runs[peer]))
        print(f"{name},{peer},{seconds:.3f},{memory:.0f},{seconds / ours:.2f}", flush=True)


def main(side=8192, cli=BUILT):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if IMAGEJ.exists() and shutil.which("javac"):
            (folder / "Profile.java").write_text(WITH_IMAGEJ)
            subprocess.run(["javac", "-cp", IMAGEJ, folder / "Profile.java"], check=True)
        print("file,program,seconds,mib,times_ours")
        for file, truth in make_files(folder, int(side)).items():
            compare(cli, folder, file, truth)


if __name__ == "__main__":
    main(*sys.argv[1:])
