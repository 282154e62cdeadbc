"""Saved analyses: --save-analysis and run."""
import json
import shutil

import numpy as np
import pytest

from support import column, failure, parse, run, save, table

PIXELS = np.random.default_rng(2).integers(100, 900, (3, 20, 30)).astype(np.uint16)
SEVERAL = {"version": 1, "frame": "all", "regions": [{"name": "a", "roi": "rect:0,0,4,5"}],
           "measurements": [{"command": "stats", "limit": ["count=..19"]},
                            {"name": "by rows", "command": "profile", "axis": "rows"}]}


@pytest.fixture
def folder(tmp_path):
    save(tmp_path, PIXELS)
    save(tmp_path, PIXELS[0] // 9, "dark.npy")
    save(tmp_path, PIXELS[0] > 300, "mask.npy")
    return tmp_path


def store(folder, document, name="a.transect"):
    (folder / name).write_text(document if isinstance(document, str) else json.dumps(document))
    return folder / name


@pytest.mark.parametrize("line", [
    "stats --roi p=points:5,2 --roi s=rect:0,0,3,3 --background s --limit p:mean=400.. --warnings",
    "stats --frame ::2 --dark dark.npy --mask mask.npy --percentiles 2.5,50 --decimal-comma",
    "profile --axis frames --spread --format text --file-column",
    "profile --line 1,1,20,9,3,15 --width 3 --scale 3.45um --normalise --delimiter tab",
    "spots --above 800 --min-area 2 --region=-3,0,20,20 --strict",
    "normal --height-scale 10nm --scale 1um --valid 200,800",
])
def test_run_prints_the_bytes_that_the_command_would(folder, line):
    first = run(*line.split(), "--save-analysis", "a.transect", "image.npy", cwd=folder)
    again = run("run", "a.transect", "image.npy", cwd=folder)
    assert first.stdout and json.loads((folder / "a.transect").read_text())["version"] == 1
    assert (again.returncode, again.stdout, again.stderr) == (
        first.returncode, first.stdout, first.stderr)


def test_paths_are_relative_to_the_analysis(folder, tmp_path_factory):
    (folder / "jobs").mkdir()
    shutil.copy(folder / "mask.npy", folder / "jobs/alpha")
    first = run("stats", "--dark", folder / "dark.npy", "--mask", "jobs/alpha", "--save-analysis",
                "jobs/a.transect", "image.npy", cwd=folder)
    saved = json.loads((folder / "jobs/a.transect").read_text())
    assert (saved["dark"], saved["mask"]) == ("../dark.npy", "./alpha")
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    moved = folder.rename(elsewhere / "moved")
    (elsewhere / "link.transect").symlink_to(moved / "jobs/a.transect")
    for path in moved / "jobs/a.transect", elsewhere / "link.transect":
        assert run("run", path, moved / "image.npy").stdout == first.stdout


def test_an_option_takes_the_place_of_the_saved_one(folder):
    rows = table("run", store(folder, SEVERAL), "--only", "by rows", "--frame", 1, "--region",
                 "0,0,2,2", folder / "image.npy")
    assert column(rows, "sum") == PIXELS[1, :2, :2].sum(1).tolist()


def test_several_measurements(folder):
    path, image = store(folder, SEVERAL), folder / "image.npy"
    assert "stats, by rows" in failure("run", path, image, status=2)
    assert "only stats, by rows" in failure("run", path, "--only", "x", image, status=2)
    for _ in range(2):
        assert run("run", path, image, "-o", folder / "out").returncode == 3
    whole = run("run", path, image, "--format", "json")
    assert whole.returncode == 3
    for name, options in {"stats": ["stats", "--limit", "count=..19"],
                          "by rows": ["profile", "--axis", "rows"]}.items():
        alone = [*options, "--frame", "all", "--roi", "a=rect:0,0,4,5", image]
        assert (folder / f"out/{name}.csv").read_bytes() == run(*alone).stdout
        assert run("run", path, "--only", name, image).stdout == run(*alone).stdout
        assert (json.loads(whole.stdout)["measurements"][name]["rows"]
                == json.loads(run(*alone, "--format", "json").stdout)["rows"])
    for _ in range(2):
        assert run("run", path, image, "--format=json", "-o", folder / "all.json").returncode == 3


def test_a_folder_of_tables_spares_other_files_and_is_written_whole(folder):
    (folder / "out").mkdir()
    (folder / "out/by rows.csv").write_text("1,2\n")
    path = store(folder, SEVERAL)
    assert "--force" in failure("run", path, folder / "image.npy", "-o", folder / "out")
    assert [each.name for each in (folder / "out").iterdir()] == ["by rows.csv"]
    failure("run", path, folder / "gone.npy", "-o", folder / "new")
    assert not (folder / "new").exists()


def test_an_analysis_replaces_only_another(folder):
    line = ["stats", "--dark", "dark.npy", "image.npy", "--save-analysis"]
    for _ in range(2):
        assert run(*line, "a.transect", cwd=folder).returncode == 0
    assert "--force" in failure(*line, "mask.npy", cwd=folder)
    assert "is an input" in failure(*line, "dark.npy", "--force", cwd=folder)
    assert "cannot both" in failure(*line, "b", "-o", "./b", cwd=folder)
    assert "is an input" in failure("run", "a.transect", "image.npy", "--force", "-o", "a.transect",
                                    cwd=folder)
    assert np.array_equal(np.load(folder / "mask.npy"), PIXELS[0] > 300)


def test_regions_come_from_another_analysis(folder):
    [row] = table("stats", "--rois", store(folder, SEVERAL), "--frame", 0, folder / "image.npy")
    assert (row["roi"], int(row["sum"])) == ("a", PIXELS[0, :5, :4].sum())
    circle = store(folder, {"version": 1, "regions": [{"rois": "a.transect"}]})
    assert "from each other" in failure("stats", "--rois", circle, folder / "image.npy")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_analysis_may_come_from_a_windows_editor(folder, encoding):
    path = folder / "a.transect"
    path.write_bytes(json.dumps(SEVERAL, indent=2).replace("\n", "\r\n").encode(encoding))
    assert len(parse(run("run", path, "--only", "stats", folder / "image.npy").stdout)) == 3


def stats(**members):
    return {"version": 1, "measurements": [{"command": "stats", **members}]}


@pytest.mark.parametrize("document, cause", [
    ({**stats(), "version": 2, "novel": 1}, "its version is 2"),
    ({**stats(), "version": "1"}, "version: it must be the number 1"),
    ({"measurements": []}, 'no "version"'),
    ({"version": 1}, "no measurements"),
    ({**stats(), "chanel": "red"}, "chanel: this key is unknown; did you mean channel?"),
    ({**stats(), "as-stored": True}, "did you mean as_stored?"),
    ({**stats(), "limit": ["mean=1..2"]}, "limit: this key is unknown"),
    ({**stats(), "linear": "yes"}, "linear: it must be true or false"),
    ({**stats(), "valid": "1,2"}, "valid: it must be an array of numbers"),
    ({**stats(), "channel": "cyan"}, "channel: needs luma|red"),
    ({**stats(), "regions": ["rect:0,0,1,1"]}, "regions[0]: it must be an object"),
    ({**stats(), "regions": [{"roi": "polygon:0,0,1,1"}]}, "regions[0].roi: cannot take"),
    ({**stats(), "regions": [{"roi": "circle:1,1,1", "nam": "a"}]}, "regions[0].nam: this key"),
    ({**stats(), "regions": [{"name": "a", "region": [0, 0, 1, 1]}]}, "regions[0].name"),
    (stats(limits=["mean=1..2"]), "measurements[0].limits: this key is unknown; did you mean lim"),
    (stats(limit="mean=1..2"), "measurements[0].limit: it must be an array"),
    (stats(limit=["mean=1..2", 5]), "measurements[0].limit[1]: it must be a string"),
    (stats(limit=["mean=1-2"]), "measurements[0].limit[0]: needs"),
    (stats(limit=None), "it must be an array"),
    (stats(bins=4), "measurements[0].bins"),
    (stats(command="stat"), "'stat' is not a measuring command"),
    (stats(name="../up"), "cannot name a measurement"),
    ({"version": 1, "measurements": [{"name": "a", "command": "any"}] * 2}, "used for two"),
    ('{"version": 1,\n"version": 1}', "line 2: duplicate"),
    ('{"version": 1,\n\n"measurements": [', "line 3"),
    ("P5 1 1 255 x", "no saved analysis"),
])
def test_what_is_not_understood_is_named(folder, document, cause):
    path = store(folder, document)
    message = failure("run", path, folder / "image.npy")
    assert message.startswith(f"transect-cli: {path}: ") and cause in message


def test_a_limit_on_a_mistyped_column_does_not_pass(folder):
    assert "meen" in failure("run", store(folder, stats(limit=["meen=1..2"])), folder / "image.npy",
                             status=2)


@pytest.mark.parametrize("own, words", [({"command": "glare"}, "give --luminance"),
                                        ({"command": "stats", "offset": 5}, "its own --offset")])
def test_no_factor_is_found_from_other_values_than_are_measured(tmp_path, own, words):
    (job := tmp_path / "job.transect").write_text(json.dumps({**SEVERAL, "measurements": [own]}))
    assert words in failure("run", job, "--calibrate", "a=100", save(tmp_path, PIXELS[0]), status=2)
