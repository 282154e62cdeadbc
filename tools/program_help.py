"""Reads the programs' own --help, from which their man pages and shell completion are made."""
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

HELP_COLUMN = 26
OPTION = re.compile(r"  (?:(-\w), )?(--[\w-]+)(?: ((?:[A-Z]+ )*[A-Z]+(?= |$)|\S+))? *(.*)")


@dataclass(frozen=True)
class Option:
    short: str
    name: str
    value: str  # empty for a switch
    text: str

    @property
    def spellings(self) -> list[str]:
        return [self.short, self.name] if self.short else [self.name]

    @property
    def choices(self) -> list[str]:
        """The values that are typed as they stand, unlike N or FILE."""
        return [word for word in self.value.split("|") if re.fullmatch(r"[a-z0-9-]+", word)]

    @property
    def takes_file(self) -> bool:
        return self.value == "FILE"


@dataclass
class Help:
    name: str
    usage: str
    paragraphs: list[str]  # all between the usage line and the options
    options: list[Option]
    commands: list["Help"] = field(default_factory=list)

    @property
    def summary(self) -> str:
        return self.paragraphs[0].splitlines()[0].rstrip(".")

    @property
    def takes_files(self) -> bool:
        return "FILE" in self.usage

    def listed(self, title: str) -> list[str]:
        """The names that stand under a heading such as "Commands:"."""
        return [name for paragraph in self.paragraphs if paragraph.startswith(title)
                for name in re.findall(r"^  (\S+)", paragraph, re.M)]


def parse_option(entry: str) -> Option:
    """An option's text follows on its line, or on the next if the line is full."""
    first, *rest = entry.split("\n")
    found = OPTION.fullmatch(first)
    if not found:
        raise ValueError(f"cannot read this line of the help: {first!r}")
    short, name, value, text = found.groups("")
    if not rest and first[:HELP_COLUMN].rstrip().endswith(name):
        value, text = "", first[HELP_COLUMN:]
    return Option(short, name, value, " ".join([text, *map(str.strip, rest)]).strip())


def printed(*command: str | Path) -> str:
    """The programs make a cache folder as they start, and a build must not write to the home."""
    with tempfile.TemporaryDirectory() as cache:
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8",
                              env={**os.environ, "LC_ALL": "C", "XDG_CACHE_HOME": cache}).stdout


def read_help(program: Path, *command: str) -> Help:
    usage, rest = printed(program, *command, "--help").split("\n", 1)
    body, _, options = rest.partition("\nOptions:\n")
    entries = re.split(r"\n(?=  -)", options.rstrip()) if options else []
    page = Help(command[0] if command else program.name, usage.removeprefix("Usage: "),
                body.strip().split("\n\n"), [parse_option(entry) for entry in entries])
    page.commands = [read_help(program, name) for name in page.listed("Commands:")]
    return page
