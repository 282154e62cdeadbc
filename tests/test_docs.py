"""The manual's reference is current, and what its pages point to or name is there."""
import re
import subprocess

import pytest

from support import BUILD, ROOT

REFERENCE = ROOT / "docs/reference"
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(page):
    """Each as the file and the heading's anchor, which may be empty."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    assert [f"{path}#{anchor}" for path, anchor in links(page)
            if not path.exists() or anchor and anchor not in anchors(path)] == []


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert set(MANUAL[1:]) - {path for path, _ in links(ROOT / "README.md")} == set()
    assert set(ROOT.glob("docs/images/*")) - {
        path for page in MANUAL for path, _ in links(page)} == set()


@pytest.mark.skipif(not (BUILD / "transect").exists(), reason="built without the window")
def test_the_reference_is_current(tmp_path):
    subprocess.run([ROOT / "tools/make-reference", BUILD, tmp_path], check=True)
    made, kept = ({page.name: page.read_text() for page in folder.iterdir()}
                  for folder in (tmp_path, REFERENCE))
    assert made == kept, "build, and run tools/make-reference"


@pytest.mark.parametrize("pattern, others", [
    (r"\b(?:(?:Ctrl|Alt|Shift)\+)+(?:F\d+|[A-Z0-9?](?!\w))", set()),
    (r"(?<=`)--[a-z][a-z-]*", {"--into", "--array", "--whole-stacks"}),
], ids=["keys", "options"])
def test_the_pages_name_only_what_the_reference_has(pattern, others):
    def named(pages):
        return {name for page in pages for name in re.findall(pattern, page.read_text())}

    assert named(MANUAL) - named(REFERENCE.iterdir()) - others == set()
