"""tools/check-includes finds each kind of fault in a made-up tree."""
import subprocess

import pytest

from support import ROOT


@pytest.mark.parametrize("files, fault", [
    ({"app/shell/a.c": '"app/models/b.h"', "app/models/b.h": "<glib.h>"}, None),
    ({"base/a.c": '"model/b.h"', "model/b.h": "<math.h>"}, "points down"),
    ({"app/models/a.c": '"app/shell/b.h"', "app/shell/b.h": "<math.h>"}, "points down"),
    ({"model/a.h": '"model/b.h"', "model/b.h": '"model/a.h"'}, "in a circle"),
    ({"app/a.c": '"app/b.h"', "app/b.c": '"app/a.h"', "app/a.h": "<math.h>",
      "app/b.h": "<math.h>"}, "in a circle"),
    ({"export/a.c": "<jansson.h>"}, "only analysis/ may"),
    ({"app/other/a.c": "<math.h>"}, "not listed"),
])
def test_faults_are_found(files, fault, tmp_path):
    for name, header in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#include {header}\n")
    done = subprocess.run([ROOT / "tools/check-includes", tmp_path], capture_output=True, text=True)
    assert done.returncode == (fault is not None)
    assert fault in done.stdout if fault else not done.stdout
