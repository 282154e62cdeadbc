import subprocess

from faulty import FOLDER


def test_worker_in_a_storm():
    done = subprocess.run([FOLDER / "test_storm"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "0 wrong answers\n"), done.stderr
