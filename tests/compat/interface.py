"""Observes what users' scripts rely on, and compares it with released.txt.

A line of that file is `KIND SUBJECT: WORD…`. What may change depends on its kind:
`columns` may grow at the end, `exit` may not change at all, and any other may gain words.
"""
import json
import re
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from accessible import Node
from desktop import Desktop
from driver import Window
from support import BUILD, CLI, ROOT, run

RELEASED = Path(__file__).with_name("released.txt")
HEADER = """\
# The interface as released. Lines and words are added by tests/compat/refresh, and never taken out.
# In options, --name= takes a value. Columns keep their order, and new ones go last.
"""
APP = "app.transect.Transect"
NEEDS = {"bench": "bench sums --size 64 --sample u8 --iterations 1 --variant tuned",
         "devices": "devices"}
VARIATIONS = """\
profile --axis rows grey.npy
profile --axis frames stack.npy
profile --line 1,1,9,9 grey.npy
profile --line 1,1,9,9 --spread grey.npy
profile --radial 9,9 grey.npy
profile --spread grey.npy
profile --scale 2um grey.npy
profile --dark dark.npy --flat grey.npy grey.npy
profile --file-column grey.npy
profile --frame all stack.npy stack.npy
histogram --bins 4 --range 0,8 grey.npy
spot --at 20,16 --scale 2um grey.npy
normal colour.npy
normal --axis columns grey.npy
normal --axis rows grey.npy
peaks --dips --prominence 1 grey.npy
peaks --scale 2um grey.npy
measure --scale 2um grey.npy
cursors --between 2,9 --scale 2um grey.npy
spectrum --periods grey.npy
spectrum --scale 2um grey.npy
beam --scale 2um grey.npy
uniformity --frame all stack.npy""".splitlines()
EXITS = """\
transect-cli
transect-cli --help
transect-cli --version
transect-cli no-such-command
transect-cli profile
transect-cli profile grey.npy
transect-cli profile --no-such-option grey.npy
transect-cli profile --axis sideways grey.npy
transect-cli profile missing.png
transect-cli profile grey.npy missing.png
transect-cli profile --device no-such-device grey.npy
transect-cli profile --region 30,20,99,99 grey.npy
transect-cli profile --region 99,99,1,1 grey.npy
transect-cli profile --frame 9 stack.npy
transect-cli profile -o missing/table.csv grey.npy
transect-cli profile -o grey.npy grey.npy
transect-cli any --above 1e9 grey.npy
transect --help
transect --version
transect --no-such-option""".splitlines()


def read():
    lines = (line for line in RELEASED.read_text().splitlines() if line and line[0] != "#")
    return {key: words.split() for key, _, words in (line.rpartition(":") for line in lines)}


def write(facts):
    RELEASED.write_text(HEADER + "".join(
        " ".join([f"{key}:", *facts[key]]) + "\n" for key in sorted(facts)))


def breaks(released, now):
    """A sentence for each released fact that no longer holds."""
    for key, words in released.items():
        found = now.get(key)
        if found is None:
            yield f"{key}: is gone"
        elif key.startswith(("columns ", "exit ")):
            if found[:len(words)] != words:
                yield f"{key}: was {' '.join(words)}, is {' '.join(found)}"
        elif lost := [word for word in words if word not in found]:
            yield f"{key}: has lost {' '.join(lost)}"


def printed(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def commands():
    return re.findall(r"^  (\S+)", printed(CLI, "--help").split("Commands:")[1].split("\n\n")[0],
                      re.M)


def help_facts():
    yield "commands transect-cli", commands()
    helps = {f"transect-cli {name}": printed(CLI, name, "--help") for name in commands()}
    helps["transect"] = printed(BUILD / "transect", "--help")
    for subject, text in helps.items():
        found = re.findall(r"^  (?:(-\w), )?(--[\w-]+)(?: (\S+))?", text, re.M)
        yield f"options {subject}", [word for short, name, value in found
                                     for word in (short, name + "=" * bool(value)) if word]
        for _, name, value in found:
            if choices := [word for word in value.split("|") if re.fullmatch("[a-z0-9-]+", word)]:
                yield f"choices {name}", choices
    listing = helps["transect-cli bench"].split("Experiments")[1].split("\n\n")[0]
    for name, variants in re.findall(r"^  (\S+).*((?:\n    .*)*)", listing, re.M):
        yield f"variants {name}", re.findall(r"^    (\S+)", variants, re.M)


def make_images(folder):
    y, x = np.mgrid[:32, :40]
    grey = (100 + 9000 * np.exp(-((x - 20) ** 2 + (y - 16) ** 2) / 18)).astype(np.uint16)
    np.save(folder / "grey.npy", grey)
    np.save(folder / "dark.npy", grey // 100)
    np.save(folder / "stack.npy", np.stack([grey, grey + 1]))
    np.save(folder / "colour.npy", np.full((32, 40, 3), (128, 128, 255), np.uint8))


def key_paths(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from key_paths(item, path + "[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"[1:]
            yield from key_paths(item, f"{path}.{key}")


def table_facts(folder):
    for case in [NEEDS.get(name, f"{name} grey.npy") for name in commands()] + VARIATIONS:
        arguments = case.split()
        if arguments[0] not in ("devices", "info"):
            arguments += ["--device", "host"]
        as_csv, as_json = (run(*arguments, "--format", kind, cwd=folder)
                           for kind in ("csv", "json"))
        if as_csv.returncode or as_json.returncode:
            # A released case is then missed by name. A new command may want a line in NEEDS.
            print(f"cannot observe {case}: {as_csv.stderr.decode()}")
            continue
        columns = as_csv.stdout.decode().split("\n")[0].split(",")
        document = json.loads(as_json.stdout)
        assert document["columns"] == columns, case
        assert all(list(row) == columns for row in document["rows"]), case
        yield f"columns {case}", columns
        yield f"json {case}", list(dict.fromkeys(key_paths({**document, "rows": []})))


def exit_facts(folder):
    for case in EXITS:
        program, *arguments = case.split()
        done = subprocess.run([BUILD / program, *arguments], capture_output=True, cwd=folder)
        yield f"exit {case}", [str(done.returncode)]


def settings_facts():
    for schema in ElementTree.parse(ROOT / f"data/{APP}.gschema.xml").iter("schema"):
        keys = list(schema.iter("key"))
        yield (f"settings {schema.get('id')} {schema.get('path')}",
               [f"{key.get('name')}({key.get('type')})" for key in keys])
        for key in keys:
            if choices := [choice.get("value") for choice in key.iter("choice")]:
                yield f"choices of the setting {key.get('name')}", choices


def action_facts(folder):
    """What a running window offers on the bus, with the type of each action's parameter."""
    desktop = Desktop(folder)
    window = Window(desktop, folder, ["--device", "host", "grey.npy"], {})
    try:
        window.attach()
        daemon = Node(desktop.bus, "org.freedesktop.DBus", "/")
        # The window's first connection to the bus is its application's.
        owner = min((name for name in daemon.call(daemon.owner, "ListNames") if name[0] == ":"
                     and daemon.call(daemon.owner, "GetConnectionUnixProcessID", "(s)", name)
                     == window.process.pid), key=lambda name: int(name.split(".")[1]))
        actions = Node(desktop.bus, owner, f"/{APP.replace('.', '/')}/window/1").call(
            "org.gtk.Actions", "DescribeAll")
    finally:
        window.process.kill()
        window.process.wait()
        desktop.close()
    for name, (_, parameter, _) in actions.items():
        yield f"action win.{name}", [f"({parameter})"]


def observe():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_images(folder)
        return dict([*help_facts(), *table_facts(folder), *exit_facts(folder), *settings_facts(),
                     *action_facts(folder)])


def refresh(now):
    """Pins what is new, and returns what is broken. If anything is, the file stays as it was."""
    broken = list(breaks(read(), now))
    if not broken:
        write(now)
    return broken


if __name__ == "__main__":
    raise SystemExit("\n".join(refresh(observe())) or 0)
