"""What a desktop install holds, and the list of files to translate."""
import configparser
import re
import subprocess
from xml.etree import ElementTree

import pytest

from support import BUILD, ROOT

APP = "app.transect.Transect"


def check(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_appstream(path):
    # AppStream 1.0 warns of a missing home page, which the project lacks. 0.16 has no such tag.
    is_old = " 0." in check("appstreamcli", "--version")
    excuse = [] if is_old else ["--override", "url-homepage-missing=info"]
    check("appstreamcli", "validate", "--no-net", *excuse, path)


def test_every_file_with_text_to_translate_is_listed():
    assert (ROOT / "po/POTFILES").read_text() == check(ROOT / "tools/list-translatable"), \
        "run tools/list-translatable >po/POTFILES"


def test_every_setting_is_documented():
    keys = ElementTree.parse(ROOT / f"data/{APP}.gschema.xml").iter("key")
    documented = re.findall(r"`([\w-]+)`", (ROOT / "docs/window.md").read_text())
    assert {key.get("name") for key in keys} <= set(documented)


@pytest.mark.skipif(not (BUILD / "transect").exists(), reason="built without the window")
def test_an_install_passes_the_validators(tmp_path):
    check("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tmp_path)
    share = next(tmp_path.rglob("applications")).parent
    path = share / f"applications/{APP}.desktop"
    assert "error" not in check("desktop-file-validate", path)
    check_appstream(share / f"metainfo/{APP}.metainfo.xml")
    check("glib-compile-schemas", "--strict", share / "glib-2.0/schemas")
    assert "device" in check("gsettings", "--schemadir", share / "glib-2.0/schemas", "list-keys",
                             APP).split()
    desktop = configparser.ConfigParser(interpolation=None)
    desktop.read(path)
    entry = desktop["Desktop Entry"]
    assert (share.parent / "bin" / entry["Exec"].split()[0]).exists()
    assert (share / f"icons/hicolor/scalable/apps/{entry['Icon']}.svg").exists()
    assert {"image/png", "image/tiff", "image/fits"} <= set(entry["MimeType"].split(";"))
