"""Draw and save under matplotlib's style sheets: ours, and then the user's."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.rcsetup import cycler

from deeper_insights.core.errors import InputError
from deeper_insights.core.storage import PathLike, writing
from deeper_insights.reporting.style import PALETTE

# A style's name, a file or a mapping of settings, or a list of those.
Style = str | Mapping[str, Any] | list[Any] | None

OURS = Path(__file__).with_name("paper.mplstyle")
UNDATED = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


@contextmanager
def styled(style: Style = None) -> Iterator[None]:
    """A context in which to draw and save."""
    with mpl.style.context([OURS, {"axes.prop_cycle": cycler(color=PALETTE)}]):
        try:
            mpl.style.use(style or [])  # type: ignore[arg-type]
        except OSError as error:
            names = ", ".join(mpl.style.available)
            raise InputError(f"style: {error}. The names are {names}.") from error
        except (KeyError, ValueError) as error:
            raise InputError(f"style: {error.args[0]}") from error
        if style:
            _check_font()
        yield


def _check_font() -> None:
    """matplotlib would use another, and say so only in a log."""
    try:
        findfont(FontProperties(), fallback_to_default=False)
    except ValueError as error:
        family = " or ".join(mpl.rcParams["font.family"])
        raise InputError(f"style: the font {family} is not installed.") from error


def save_figure(figure: Figure, path: PathLike) -> None:
    with writing(path) as scratch:
        figure.savefig(scratch, metadata=UNDATED.get(scratch.suffix))
