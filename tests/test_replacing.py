"""No output loses what a person made: files in the way, links, permissions and input folders."""

import errno
import os
import signal
import stat
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from deeper_insights import InputError
from deeper_insights.core.storage import save_text
from deeper_insights.predicting.output import write_table
from deeper_insights.predicting.replacing import replacing
from deeper_insights.predicting.writing import (
    PredictionFiles,
    check_suggestion_file,
    write_suggestion_file,
)
from project import NAME, Project

KINDS = ["csv", "tsv", "parquet", "xlsx"]
LIST = pd.DataFrame(
    {"node": ["a", "b"], "label": None, "guess": "x", "confidence": 0.5, "reason": "Typical"}
).astype({"label": "str"})


def check_prediction_files(out, inputs):
    PredictionFiles(out).check(inputs)
    return PredictionFiles(out).paths


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def predict(out, content):
    """Write as `predict` does, with this content in every file."""
    paths, notes = check_prediction_files(out, []), []
    with replacing(paths, notes) as scratches:
        for scratch in scratches:
            scratch.write_text(content)
    return paths, notes


@pytest.mark.parametrize("kind", [*KINDS, "gexf", "graphml"])
def test_predict_moves_aside_just_the_files_that_a_person_changed(tmp_path, kind):
    paths, _ = predict(tmp_path / f"p.{kind}", "first")
    assert not predict(paths[0], "second")[1]
    assert set(tmp_path.iterdir()) == set(paths)
    for path in paths:
        edited = b"corrected " + path.read_bytes()
        path.write_bytes(edited)
        (note,) = predict(paths[0], f"after {path.name}")[1]
        backup = path.with_stem(f"{path.stem}.backup-1")
        assert str(backup) in note and backup.read_bytes() == edited
        assert path.read_text().startswith(f"after {path.name}")


def test_a_backup_replaces_no_other(tmp_path):
    for answers in ("node,label\na,x\n", "node,label\nb,y\n"):
        (tmp_path / "next.csv").write_text(answers)
        predict(tmp_path / "next.csv", "predictions")
    assert (tmp_path / "next.backup-1.csv").read_text() == "node,label\na,x\n"
    assert (tmp_path / "next.backup-2.csv").read_text() == "node,label\nb,y\n"


def test_a_script_that_writes_two_formats_leaves_no_backups(tmp_path):
    for number, kind in enumerate(["csv", "parquet"] * 2):
        assert not predict(tmp_path / f"p.{kind}", f"run {number}")[1]
    (tmp_path / "p.html").unlink()
    assert not predict(tmp_path / "p.parquet", "run 3")[1]


def test_a_failed_run_moves_nothing(tmp_path):
    (tmp_path / "p.csv").write_text("mine")
    paths = check_prediction_files(tmp_path / "p.csv", [])
    with pytest.raises(KeyboardInterrupt), replacing(paths, []) as scratches:
        next(scratches).write_text("half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"p.csv": b"mine"}


def before_rename(monkeypatch, number, action):
    replace, calls = Path.replace, iter(range(99))

    def replace_after_action(path, target):
        if next(calls) == number:
            action()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", replace_after_action)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("rename", [0, 2, 4])
def test_a_signal_waits_for_the_last_rename(tmp_path, monkeypatch, stop, rename):
    paths, _ = predict(tmp_path / "p.csv", "first")
    before_rename(monkeypatch, rename, lambda: signal.raise_signal(stop))
    earlier = signal.signal(stop, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        predict(paths[0], "second")
    signal.signal(stop, earlier)
    assert [text[:6] for text in contents(tmp_path).values()] == [b"second"] * len(paths)


@pytest.mark.parametrize("rename", [0, 2, 4])
def test_a_failed_rename_undoes_those_before_it(tmp_path, monkeypatch, rename):
    def refuse():
        raise OSError(errno.EPERM, "")

    predict(tmp_path / "p.csv", "first")
    (tmp_path / "p.png").unlink()
    before = contents(tmp_path)
    before_rename(monkeypatch, rename, refuse)
    with pytest.raises(InputError, match="not permitted"):
        predict(tmp_path / "p.csv", "second")
    assert contents(tmp_path) == before


@pytest.mark.workflow
def test_the_workflow_keeps_an_edited_output_and_stores_no_login(tmp_path):
    project, settings = Project.create(tmp_path / "user"), {"predict": {"method": "lp", "folds": 0}}
    target = ["predict", "--config", "mirror=http://ada:s3cret@127.0.0.1/graphs"]
    shown = project.run(*target, **settings)
    table = project.folder / f"results/predictions/{NAME}.csv"
    table.write_text(edited := table.read_text() + "mine\n")
    assert not project.planned("predict", **settings)

    shown += project.run(*target, seed=1, **settings)
    (backup,) = table.parent.glob("*backup*")
    assert backup.read_text() == edited != table.read_text() and backup.name in shown
    stored = [path.read_bytes() for path in project.folder.rglob("*") if path.is_file()]
    assert b"s3cret" not in b"".join([shown.encode(), *stored])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "table",
    [
        LIST.assign(label=[None, "y"]),
        LIST.assign(label=[0, 0]),
        LIST.assign(label="NA"),
        pd.DataFrame({"id": ["a"], "class": ["x"]}),
        pd.DataFrame({"node": ["a"], "label": [""], "answer": ["x"]}),
        pd.DataFrame({"a": ["b"], "x": ["y"]}),  # labels without a header
    ],
)
def test_suggest_refuses_any_file_that_may_hold_labels(tmp_path, kind, table):
    write_table(table, None, out := tmp_path / f"mine.{kind}")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="holds labels"):
        check_suggestion_file(out, [])
    with pytest.raises(InputError, match="holds labels"):  # filled in during the run
        write_suggestion_file(LIST, None, out)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "node;label\né;x\n".encode("utf-16")),
        ("a.csv", b"node,label\na,,x\n"),
        ("a.xlsx", b"damaged"),
        ("a.parquet", b"damaged"),
    ],
)
def test_suggest_refuses_what_it_cannot_read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="holds labels"):
        check_suggestion_file(tmp_path / name, [])


def test_suggest_refuses_a_workbook_with_a_second_sheet(tmp_path):
    write_suggestion_file(LIST, None, out := tmp_path / "next.xlsx")
    book = openpyxl.load_workbook(out)
    book.create_sheet().append(["a", "x"])
    book.save(out)
    with pytest.raises(InputError, match="holds labels"):
        check_suggestion_file(out, [])


@pytest.mark.parametrize("kind", KINDS)
def test_suggest_replaces_an_unfilled_list_but_keeps_a_column_that_was_added(tmp_path, kind):
    (out := tmp_path / f"next.{kind}").touch()
    assert not write_suggestion_file(LIST, None, out)
    assert not write_suggestion_file(LIST.assign(answer="x"), None, out)
    answered = out.read_bytes()
    (note,) = write_suggestion_file(LIST, None, out)
    assert f"next.backup-1.{kind}" in note
    assert (tmp_path / f"next.backup-1.{kind}").read_bytes() == answered


@pytest.mark.parametrize("check", [check_prediction_files, check_suggestion_file])
@pytest.mark.parametrize("out", ["edges/p.parquet", "edges/new/p.csv", "link/p.csv", "into.csv"])
def test_an_output_inside_an_input_folder_is_refused(tmp_path, check, out):
    (tmp_path / "edges").mkdir()
    (tmp_path / "link").symlink_to("edges")
    (tmp_path / "into.csv").symlink_to("edges/p.csv")
    with pytest.raises(InputError, match="inside the input folder edges"):
        check(tmp_path / out, [None, "edges"])
    check(tmp_path / "edges.csv", ["edges"])


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("labels.csv", "also an input"),
        ("p.csv", "lead to one file"),
        ("pipe", "not a regular file"),
        ("p.png", "Cannot write"),
    ],
)
def test_a_companion_that_leads_elsewhere_is_refused(tmp_path, target, cause):
    os.mkfifo("pipe")
    (tmp_path / "labels.csv").write_text("mine")
    (tmp_path / "p.png").symlink_to(target)
    with pytest.raises(InputError, match=cause):
        check_prediction_files(tmp_path / "p.csv", ["labels.csv"])


def test_links_and_permissions_stay(tmp_path):
    (tmp_path / "shared").mkdir()
    target, link = tmp_path / "shared/latest.txt", tmp_path / "p.csv"
    link.symlink_to(target)
    save_text(link, "mine")
    target.chmod(0o640)
    predict(link, "predictions")
    assert link.is_symlink() and contents(target.parent) == {"latest.txt": b"predictions"}
    assert (backup := tmp_path / "p.backup-1.csv").read_text() == "mine"
    assert {stat.S_IMODE(path.stat().st_mode) for path in (target, backup)} == {0o640}
