"""What the window remembers, its translations, and its keys."""
import shutil
import subprocess

import driver
import pictures
from support import BUILD, german_locale

REMEMBERING = {"GSETTINGS_BACKEND": "keyfile"}
CATALOGUE = '''msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

msgid "Open"
msgstr "Öffnen"

msgid "Measured on %s"
msgstr "Gemessen auf %s"
'''


def settings_file(tmp_path):
    path = tmp_path / "home/.config/glib-2.0/settings/keyfile"
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def test_the_size_sidebar_style_and_device_are_remembered(launch, tmp_path):
    pictures.noise(tmp_path / "a.png")
    first = launch("--device", "cpu", **REMEMBERING)
    first.click("Host", "button")
    first.open(tmp_path / "a.png")
    first.measured(device="Host")
    first.resize(900, 700)
    first.key("F9", "ctrl+t")
    first.gone("Timing")
    size = first.desktop.geometry(first.id)[2:]
    first.quit()

    second = launch("a.png", **REMEMBERING)
    second.measured(device="Host")
    assert second.desktop.geometry(second.id)[2:] == size
    assert not second.lookup("Timing")
    assert second.picture("Column profile").mean() < 100


def test_a_device_that_has_gone_is_named_and_the_flag_wins(launch, tmp_path):
    pictures.noise(tmp_path / "a.png")
    settings = settings_file(tmp_path)
    settings.write_text("[app/transect/Transect]\ndevice='gpu7'\n")
    first = launch("a.png", "--device", "host", **REMEMBERING)
    first.measured(device="Host")
    assert not first.lookup("Using .*")
    first.quit()
    assert "gpu7" in settings.read_text()

    second = launch(**REMEMBERING)
    second.find("Using .*: the device from last time, gpu7, is gone")
    second.quit()
    assert "gpu7" not in settings.read_text()


def test_it_runs_without_its_schema_and_in_another_language(launch, tmp_path, monkeypatch):
    pictures.noise(tmp_path / "a.png")
    messages = tmp_path / "alone/po/de/LC_MESSAGES"
    messages.mkdir(parents=True)
    subprocess.run(["msgfmt", "-o", messages / "transect.mo", "-"], input=CATALOGUE.encode(),
                   check=True)
    monkeypatch.setattr(driver, "PROGRAM", shutil.copy(BUILD / "transect", tmp_path / "alone"))
    window = launch("a.png", "--device", "host", **german_locale(tmp_path))
    window.find("Gemessen auf Host")
    window.find("Öffnen")
