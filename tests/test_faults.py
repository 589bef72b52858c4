"""Each fault ends in the undisturbed results, or in a message with the file and the mend."""

import os
import shutil
import signal
import time

import pandas as pd
import pytest

from deeper_insights.core import storage
from deeper_insights.core.errors import InputError
from project import NAME, RUNS, Project

TRAINED = f"results/trained/{NAME}/all/union.npz"


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("faults") / "project")
    project.run(RUNS)
    return project


@pytest.fixture
def project(undisturbed, tmp_path):
    copy = undisturbed.copy(tmp_path / "project")
    (copy.folder / RUNS).unlink()
    shutil.rmtree(copy.folder / "results/scores")
    return copy


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_killed_during_training(undisturbed, project, how):
    log = project.folder / f"logs/train/{NAME}/all/union.log"
    log.unlink()
    endless = {"definitions": {"union": {"checkpoint": "last", "epochs": 10**8}}}
    process = project.start(RUNS, **endless)
    while not log.exists():
        assert process.poll() is None
        time.sleep(0.05)
    time.sleep(1)
    os.killpg(process.pid, how)
    process.communicate()
    assert not (project.folder / TRAINED).exists()
    if how == signal.SIGKILL:
        assert "--unlock" in project.run(RUNS, fails=True)
        project.run("--unlock")
    project.run(RUNS)
    assert project.read(RUNS) == undisturbed.read(RUNS)


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b[:300] + b"??" + b[302:]]
)
def test_a_damaged_file_is_named(undisturbed, project, damage):
    path = project.folder / TRAINED
    path.write_bytes(damage(path.read_bytes()))
    assert f"{TRAINED} is damaged. Delete it" in project.run(RUNS, fails=True)
    path.unlink()
    project.run(RUNS)
    assert project.read(RUNS) == undisturbed.read(RUNS)


@pytest.mark.skipif(os.system("unshare --map-root-user --mount true"), reason="no namespaces")
def test_a_full_disk(undisturbed, project):
    """The scores go to a file system that is mounted for this run alone, and already full."""
    fill = (
        "mkdir results/scores && mount -t tmpfs -o size=4k none results/scores && "
        'head -c 4096 /dev/zero > results/scores/ballast && exec "$@"'
    )
    wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", fill, "sh"]
    output = project.run(RUNS, wrapper=wrapper, fails=True)
    assert f"Cannot write results/scores/all/{NAME}.npz: No space left on device. Free" in output
    project.run(RUNS)
    assert project.read(RUNS) == undisturbed.read(RUNS)


def test_more_runs_keep_the_earlier_ones(undisturbed, project):
    project.run(RUNS, runs=5)
    before, after = (pd.read_csv(each.folder / RUNS) for each in (undisturbed, project))
    assert len(after) == 10
    assert after[after["run"] < 3].reset_index(drop=True).equals(before)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    storage.save_text(tmp_path / "a.txt", "old")
    with pytest.raises(KeyboardInterrupt), storage.writing(tmp_path / "a.txt") as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    newer = storage.FORMAT_VERSION + 1
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", newer)
        storage.save_arrays(tmp_path / "a.npz", x=[1])
    with pytest.raises(InputError, match=f"format version {newer}"):
        storage.load_arrays(tmp_path / "a.npz")
