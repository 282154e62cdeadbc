"""Runs the commands in the guide to large batches, with shares of 3 files in place of 500."""
import os
import re
import subprocess

import numpy as np
import pytest
import tifffile

from support import BUILD, ROOT, column, parse

GUIDE = (ROOT / "docs/guides/large-batches.md").read_text().replace("500", "3")
SINGLE, LIST, PARALLEL, TASK, SUBMIT, JOIN = re.findall(r"```sh\n(.*?)```", GUIDE, re.S)
SBATCH = """sbatch() {
    for task in $(seq $(tr -c 0-9 ' ' <<<"$1")); do
        SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_PER_TASK=2 bash "$2"
    done
}
"""
# Eleven shares, so that parts must be sorted as numbers, and one file alone in the last.
NAMES = [f"frames/{index:02}{odd}.tif" for index, odd in
         enumerate([" a b", "'\"", "\n", "$(false);*", ",{}"] + [""] * 26)]


def shell(folder, script):
    env = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}", "HOME": str(folder),
           "LC_ALL": "C"}
    return subprocess.run(["bash", "-ec", script], cwd=folder, env=env, capture_output=True,
                          text=True, timeout=300)


def write_frame(folder, index):
    tifffile.imwrite(folder / NAMES[index], np.full((3, 5), 1000 + index, np.uint16))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "frames").mkdir()
    for index in range(len(NAMES)):
        write_frame(tmp_path, index)
    return tmp_path


def check_joined(folder, script):
    done = shell(folder, script + JOIN)
    assert done.returncode == 0, done.stderr
    joined = (folder / "stats.csv").read_bytes()
    assert [row["file"] for row in parse(joined)] == NAMES
    assert column(parse(joined), "mean") == [1000 + index for index in range(len(NAMES))]
    assert shell(folder, SINGLE).returncode == 0
    assert (folder / "stats.csv").read_bytes() == joined


def test_parallel_resumes_only_what_failed(folder):
    (folder / NAMES[7]).write_bytes(b"II*\0")
    done = shell(folder, LIST + PARALLEL)
    assert done.returncode != 0 and NAMES[7] in done.stderr
    finished = (folder / "parts/1.csv").stat().st_ino
    write_frame(folder, 7)
    check_joined(folder, PARALLEL)
    assert (folder / "parts/1.csv").stat().st_ino == finished


def test_the_tasks_of_an_array_cover_every_file_once(folder):
    (folder / "measure.sbatch").write_text(TASK)
    check_joined(folder, SBATCH + LIST + SUBMIT)
