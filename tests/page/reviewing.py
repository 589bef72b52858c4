"""Small graphs to review, and a reviewer's actions in a browser's tab."""

from contextlib import contextmanager
from unittest.mock import patch

import networkx as nx
import numpy as np
import pandas as pd

from deeper_insights.cli import main

MARKUP = ["</script><script>document.title=1</script>", "<img src=x onerror=document.title=1>"]
AWKWARD = [*MARKUP, "=1+1", "'=1+1", "@alice", "007", 'Li, "Q."', "节点", "x" * 300]
CLASSES = ["<b>a&b</b>", "{{ 1 + 1 }}", "@SUM(1)"]
TOPICS = ["bread", "soup", "cake"]
WRONG = "n30"  # of the first community, but labelled like the second
LONG_TEXT = "Many words follow. " * 200 + "Aardvarks end it."
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


def write_graph(folder, labels=CLASSES, ids=AWKWARD, size=40, each=10, links=(0.25, 0.01), seed=0):
    """A community for each label, of which the last `each` nodes have it."""
    network = nx.planted_partition_graph(len(labels), size, *links, seed=seed)
    numbers = np.arange(len(network))
    ids = np.array([*map(str, ids), *(f"n{i}" for i in numbers[len(ids) :])])
    edges = pd.DataFrame(ids[np.array(network.edges)], columns=["source", "target"])
    edges.to_csv(folder / "e.csv", index=False)
    given = np.where(numbers % size >= size - each, np.repeat(labels, size), "")
    nodes = pd.DataFrame({"id": ids, "label": given})
    nodes["note"] = [f"<i>Café</i> {TOPICS[i // size % 3]} number {i}." for i in numbers]
    nodes.loc[nodes["id"] == WRONG, "label"] = labels[1]
    nodes.loc[nodes["id"] == "n20", "note"] = LONG_TEXT
    nodes.loc[len(nodes)] = ["alone", "", "Nothing links to this one."]
    nodes.to_csv(folder / "n.csv", index=False)


def edit_nodes(folder, change):
    nodes = pd.read_csv(folder / "n.csv", dtype=str, keep_default_na=False)
    change(nodes).to_csv(folder / "n.csv", index=False)


def predict(folder, *options, notes="ignore", edges=True):
    """Returns the table that was written."""
    files = ["--nodes", folder / "n.csv", "--out", folder / "p.csv"]
    files += ["--edges", folder / "e.csv"] * edges
    columns = ["--keep-columns", "note", "--column-kinds", f"note:{notes}"]
    with patch("sys.argv", ["deeper-insights", "predict", *map(str, [*files, *columns, *options])]):
        main()
    return read(folder / "p.csv")


def read(path):
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    return table.replace("^'(?='*[=@])", "", regex=True).set_index("node")


def shown(tab):
    return "".join(tab.locator("#node").all_text_contents())


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)
    return shown(tab)


def look(tab):
    """Take the moment that the page asks for before a decision."""
    tab.wait_for_selector("#choices:not([disabled])")


@contextmanager
def in_one_instant(tab):
    """The page's clock stands still, however slow the machine is."""
    tab.clock.install()
    tab.clock.pause_at(tab.evaluate("Date.now()") / 1000 + 60)
    yield
    tab.clock.resume()


def decide(tab, *keys):
    look(tab)
    return press(tab, *keys)


def find(tab, text):
    press(tab, "/")
    tab.keyboard.insert_text(text)
    press(tab, "Enter")
    return tab.inner_text("#panel")


def type_label(tab, text):
    press(tab, "c")
    tab.keyboard.insert_text(text)
    press(tab, "Enter")


def count(tab, name):
    return tab.inner_text(f"#tab-{name}").split()[-1]


def download(tab, path):
    """Returns the decisions."""
    with tab.expect_download() as started:
        tab.click("#download")
    started.value.save_as(path)
    return dict(read(path)["label"])


def reload(tab):
    tab.reload()
    tab.wait_for_selector("#node")


def outlines(tab):
    """Where the map's pixels show an outline, which a labelled node has. In the window."""
    tab.locator("#map").scroll_into_view_if_needed()
    return tab.evaluate(
        """async () => {
            await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
            const map = document.getElementById("map"), { width, height } = map;
            const { x, y } = map.getBoundingClientRect(), found = [];
            const pixels = map.getContext("2d").getImageData(0, 0, width, height).data;
            for (let i = 4 * 40 * width; i < pixels.length; i += 4) {  // below the zoom buttons
                if ([0, 1, 2].every(c => Math.abs(pixels[i + c] - 34) < 4))
                    found.push([x + i / 4 % width + 0.5, y + Math.floor(i / 4 / width) + 0.5]);
            }
            return found;
        }"""
    )
