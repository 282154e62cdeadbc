"""The man pages, and completion as each shell really does it."""
import re
import subprocess

import pytest

from support import BUILD

MADE = BUILD / "packaging"
BASH = """source "$1"; read -ra COMP_WORDS <<<"$2|"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
COMP_WORDS[-1]=${COMP_WORDS[-1]%|}
$(complete -p "${COMP_WORDS[0]}" | grep -o '_transect[a-z_]*')
printf '%s\\n' "${COMPREPLY[@]}" """
# zsh completes only at a terminal. The line is completed there, and then printed in place of run.
ZSH = r"""zmodload zsh/zpty
zpty inner zsh -f -i
zpty -w inner "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; PS1=''"
zpty -w inner 'show() { print -r -- "<""<$BUFFER>"">"; }; zle -N show; bindkey "^T" show'
zpty -w inner 'print -r -- "rea""dy"'
zpty -r inner seen '*ready*'
zpty -wn inner "$2"$'\t\C-t'
zpty -r inner seen '*<<*>>*'
print -r -- ${${${(z)${${seen##*<<}%%>>*}}[-1]}%=}
zpty -d inner"""


def output(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120,
                          **options).stdout


def test_the_man_pages_are_valid_and_have_every_option():
    pages = [MADE / "transect.1", MADE / "transect-cli.1"]
    assert output("mandoc", "-Tlint", "-Wwarning", *pages) == ""
    text = " ".join(re.sub(".\b", "", output("mandoc", "-Tutf8", *pages)).split())
    commands = re.findall(r"^  (\w+)  ", output(BUILD / "transect-cli", "--help"), re.M)
    helps = [output(BUILD / "transect-cli", command, "--help") for command in commands]
    names = set(re.findall(r"^  (?:-\w, )?--([a-z-]+)", "".join(helps), re.M))
    assert {"region", "bins", "variant"} <= names <= set(re.findall(r"--([a-z-]+)", text))
    assert "How many are masked or hold no data." in text
    assert "--scale SIZE UNIT the size of a pixel" in text
    assert "-o, --output FILE write the table, or" in text


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize("line, completed", [
    ("transect-cli hist", "histogram"),
    ("transect-cli histogram --bin", "--bins"),
    ("transect-cli profile --axis ro", "rows"),
    ("transect-cli bench cros", "crossover"),
    ("transect --channel bl", "blue"),
])
def test_completion(tmp_path, shell, line, completed):
    program = line.split()[0]
    command = {
        "bash": ["bash", "-c", BASH, "bash", MADE / f"{program}.bash", line],
        "zsh": ["zsh", "-fc", ZSH, "zsh", MADE, line],
        "fish": ["fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]",
                 MADE / f"{program}.fish", line],
    }[shell]
    offered = output(*command, cwd=tmp_path, env={
        "PATH": f"{BUILD}:/usr/bin:/bin", "HOME": str(tmp_path), "LANG": "C.UTF-8",
        "TERM": "vt100"})
    assert [each.split("\t")[0] for each in offered.splitlines()] == [completed]
