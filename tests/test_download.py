"""Downloads, from a server on loopback that misbehaves."""

import base64
import hashlib
import io
import pickle
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from deeper_insights.core.errors import InputError
from deeper_insights.data.checksums import HASHES
from deeper_insights.data.download import download
from deeper_insights.data.logins import VARIABLE, login_for, set_logins_aside
from deeper_insights.data.planetoid import read_planetoid
from deeper_insights.data.unpickling import RestrictedUnpickler
from deeper_insights.settings.catalogue import NAMED, Named

FILES = {"ind.toy.x": b"x" * 5000, "ind.toy.y": b"y" * 5000}

LOGIN = base64.b64encode(b"ada:s3/cr@t!").decode()


class Handler(BaseHTTPRequestHandler):
    """The path is /FAULT/NAME, and the fault strikes the second file."""

    def do_GET(self):
        _, fault, *_, name = self.path.split("/")
        fault, whole = fault if name.endswith("y") else "", FILES[name]
        Handler.asked.append(name)
        if fault.startswith("twice"):
            fault = fault.removeprefix("twice") if Handler.asked.count(name) <= 2 else ""
        if fault == "locked" and self.headers["Authorization"] != f"Basic {LOGIN}":
            fault = "401"
        if fault == "silent":
            return
        status, _, pause = fault.partition("after")
        bodies = {"html": b"<html>Sign in</html>", "short": whole[:99], "empty": b""}
        body = whole[:2500] if fault in ("cut", "unmeasured") else bodies.get(fault, whole)
        self.send_response(int(status) if status.isdigit() else 200)
        if pause:
            self.send_header("Retry-After", pause)
        if fault != "unmeasured":
            self.send_header("Content-Length", str(len(whole if fault == "cut" else body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(Handler, "asked", [], raising=False)
    monkeypatch.setattr(Handler, "pauses", [], raising=False)
    monkeypatch.setattr("time.sleep", Handler.pauses.append)
    monkeypatch.setenv(VARIABLE, "{}")
    monkeypatch.setitem(NAMED, "toy", Named("Toy", "", "planetoid", "a/b/data", tuple(FILES)))
    for name, content in FILES.items():
        monkeypatch.setitem(HASHES, name, hashlib.sha256(content).hexdigest())
    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{httpd.server_port}"
        httpd.shutdown()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("html", "is an HTML page"),
        ("short", "is truncated"),
        ("cut", "did not arrive whole"),
        ("404", "did not arrive whole: 404"),
        ("503", "did not arrive whole: 503"),
    ],
)
def test_a_bad_file_is_named_and_the_next_source_is_tried(server, tmp_path, fault, cause):
    with pytest.raises(InputError, match=rf"(?s)ind\.toy\.y {cause}.*Set `mirror`"):
        download("toy", tmp_path, ["mirror"], f"{server}/{fault}")
    assert not list(tmp_path.iterdir())
    download("toy", tmp_path, ["mirror", "origin"], f"{server}/{fault}", origin=f"{server}/good")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == FILES


@pytest.mark.parametrize("fault", ["408", "429", "500", "cut", "unmeasured", "empty", "silent"])
def test_a_passing_fault_is_retried(server, tmp_path, fault):
    download("toy", tmp_path, ["mirror"], f"{server}/twice{fault}")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == FILES
    assert Handler.asked.count("ind.toy.y") == 3


@pytest.mark.parametrize(
    ("fault", "pauses"), [("503", [1, 2]), ("429after7", [7, 7]), ("503aftersoon", [1, 2])]
)
def test_the_pause_is_the_one_that_the_server_asks_for(server, tmp_path, fault, pauses):
    download("toy", tmp_path, ["mirror"], f"{server}/twice{fault}")
    assert Handler.pauses == pauses


def test_the_next_source_is_tried_rather_than_wait_for_hours(server, tmp_path):
    download("toy", tmp_path, ["mirror", "origin"], f"{server}/429after9000", f"{server}/good")
    assert not Handler.pauses and len(list(tmp_path.iterdir())) == 2


def test_a_login_reaches_the_server_and_no_message(server, tmp_path, monkeypatch, capsys):
    mirrors = [f"{server}/{end}".replace("//", "//ada:s3%2Fcr@t!@") for end in ("404", "locked")]
    monkeypatch.setattr(sys, "argv", ["snakemake", "--config", f"mirror=[{','.join(mirrors)}]"])
    set_logins_aside(config := {"mirror": mirrors})
    download("toy", tmp_path, ["mirror"], config["mirror"])
    assert len(list(tmp_path.iterdir())) == 2
    shown = str([config, sys.argv, capsys.readouterr()])
    assert "Skipping mirror" in shown and "ada:" not in shown and "t!" not in shown


@pytest.mark.parametrize(
    ("mirror", "address", "login"),
    [
        ("https://ada:a/b#c@x.test:8/d", "https://x.test:8/d", (b"ada", b"a/b#c")),
        ("https://token@x.test", "https://x.test", (b"token", b"")),
        ("https://a:b@x.test/repo@v1/d", "https://x.test/repo@v1/d", (b"a", b"b")),
        ("https://x.test/repo@v1/d", "https://x.test/repo@v1/d", None),
        ("file:///home/ada@lab/d", "file:///home/ada@lab/d", None),
        ("copies/a:b@c", "copies/a:b@c", None),
    ],
)
def test_a_login_is_told_from_a_path(monkeypatch, mirror, address, login):
    monkeypatch.setenv(VARIABLE, "{}")
    set_logins_aside(config := {"mirror": mirror})
    assert (config["mirror"], login_for(address)) == (address, login)


def test_a_missing_file_is_asked_for_once(server, tmp_path):
    with pytest.raises(InputError, match="404"):
        download("toy", tmp_path, ["mirror"], f"{server}/404")
    assert Handler.asked.count("ind.toy.y") == 1


def test_mirrors_are_tried_in_turn_and_may_be_file_addresses(server, tmp_path):
    mirror = tmp_path / "a mirror"
    mirror.mkdir()
    for name, content in FILES.items():
        (mirror / name).write_bytes(content)
    download(
        "toy",
        tmp_path / "out",
        ["package", "mirror"],
        [f"{server}/html", str(tmp_path), mirror.as_uri()],
    )
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == FILES


def test_nothing_is_parsed_before_its_hash_matches(tmp_path):
    (tmp_path / "ind.cora.test.index").write_text("1\n2\n")
    with pytest.raises(InputError, match=r"test\.index is truncated.*Delete"):
        read_planetoid("cora", tmp_path)


def test_a_pickle_may_name_only_the_allowed_classes():
    with pytest.raises(InputError, match=r"may not name builtins\.print"):
        RestrictedUnpickler(io.BytesIO(pickle.dumps(print))).load()
