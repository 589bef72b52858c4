"""What produced a set of results."""

import hashlib
import platform
import re
import shutil
import subprocess
from collections.abc import Iterable
from importlib.metadata import requires, version
from pathlib import Path

from llvmlite.binding import get_host_cpu_name

from deeper_insights.core.project import ROOT
from deeper_insights.reporting.own_steps import SourceFile

PACKAGE = "deeper-insights"


def machine(own_steps: Iterable[SourceFile] = ()) -> dict[str, str]:
    """The code, the system and the packages that this process runs with."""
    needed = [re.split(r"[^\w-]", line)[0] for line in requires(PACKAGE) or [] if ";" not in line]
    return {
        "Commit": _commit([step.name for step in own_steps]),
        "System": f"{platform.platform()}, Python {platform.python_version()}",
        "CPU": _processor(),
        "Versions": ", ".join(f"{name} {version(name)}" for name in [PACKAGE, *needed]),
    }


def provenance(files: list[str], own_steps: list[SourceFile]) -> dict[str, str]:
    facts = machine(own_steps)
    facts["CPU"] += " (of the machine that made this report)"
    for path in files:
        with Path(path).open("rb") as file:
            facts[f"SHA-256 of {path}"] = hashlib.file_digest(file, "sha256").hexdigest()
    return facts


def _commit(own_files: list[str]) -> str:
    if not ((ROOT / ".git").exists() and shutil.which("git")):
        return "none: not run from a git checkout"

    def git(*arguments: str | Path) -> str:
        command = ["git", "--literal-pathspecs", *arguments]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()

    commit = git("describe", "--always", "--abbrev=40", "--dirty= with changes")
    untracked = [name for name in own_files if not git("ls-files", "--", Path(name).absolute())]
    return f"{commit}, and not in it: {', '.join(untracked)}" if untracked else commit


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", info.read_text()) if info.exists() else []
    return names[0] if names else get_host_cpu_name()
