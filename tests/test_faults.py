"""Each fault ends in the undisturbed results, or in a message with the file and the mend."""

import os
import shutil
import signal
import time

import pytest

from deeper_insights.core import storage
from deeper_insights.core.errors import InputError
from project import NAME, RUNS, Project

TRAINED = f"results/trained/{NAME}/all/lp.npz"
# Label propagation, which stops at its third call if the environment says so.
HALTING = """
import os, pathlib, time

from deeper_insights.models.classical.propagation import by_walks

calls = []


def scores(graph, labels):
    calls.append(1)
    if len(calls) == 3 and os.environ.get("HALT"):
        pathlib.Path(os.environ["HALT"]).touch()
        time.sleep(600)
    return by_walks(graph, labels, absorption=1e-6)
"""


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("faults") / "project")
    project.run(RUNS, methods=["lp"])
    return project


@pytest.fixture
def project(undisturbed, tmp_path):
    copy = undisturbed.copy(tmp_path / "project")
    (copy.folder / RUNS).unlink()
    shutil.rmtree(copy.folder / "results/scores")
    return copy


@pytest.mark.workflow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_job_keeps_its_finished_runs(undisturbed, project, tmp_path, how):
    (project.folder / "halting.py").write_text(HALTING)
    halted, definitions = tmp_path / "halted", {"lp": {"model": "halting:scores"}}
    project.environment = {"HALT": str(halted)}
    process = project.start(RUNS, methods=["lp"], definitions=definitions)
    while not halted.exists():
        assert process.poll() is None
        time.sleep(0.05)
    os.killpg(process.pid, how)
    process.communicate()
    assert not (project.folder / TRAINED).exists()
    project.environment = {}
    if how == signal.SIGKILL:
        project.run("--unlock")
    assert "2 of 3 runs are kept" in project.run(RUNS, methods=["lp"], definitions=definitions)
    assert project.trained() == {"train/lp": 1}
    assert project.read(RUNS) == undisturbed.read(RUNS)


@pytest.mark.workflow
def test_a_damaged_file_is_named(undisturbed, project):
    path = project.folder / TRAINED
    path.write_bytes(path.read_bytes()[:500])
    assert f"{TRAINED} is damaged. Delete it" in project.run(RUNS, methods=["lp"], fails=True)
    path.unlink()
    project.run(RUNS, methods=["lp"])
    assert project.read(RUNS) == undisturbed.read(RUNS)


@pytest.mark.workflow
@pytest.mark.skipif(os.system("unshare --map-root-user --mount true"), reason="no namespaces")
def test_a_full_disk(undisturbed, project):
    """The scores go to a file system that is mounted for this run alone, and already full."""
    fill = (
        "mkdir results/scores && mount -t tmpfs -o size=4k none results/scores && "
        'head -c 4096 /dev/zero > results/scores/ballast && exec "$@"'
    )
    wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", fill, "sh"]
    output = project.run(RUNS, methods=["lp"], wrapper=wrapper, fails=True)
    assert f"Cannot write results/scores/all/{NAME}.npz: No space left on device. Free" in output
    project.run(RUNS, methods=["lp"])
    assert project.read(RUNS) == undisturbed.read(RUNS)


def test_a_changed_byte_is_noticed(tmp_path):
    storage.save_arrays(path := tmp_path / "a.npz", x=range(1000))
    path.write_bytes(path.read_bytes()[:900] + b"??" + path.read_bytes()[902:])
    with pytest.raises(InputError, match="is damaged"):
        storage.load_arrays(path)


def test_only_a_full_disk_is_blamed_on_space(tmp_path):
    with pytest.raises(InputError, match=r"it is a folder\. Check the path"):
        storage.save_text(tmp_path, "text")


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
