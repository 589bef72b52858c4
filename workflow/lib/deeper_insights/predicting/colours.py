"""A colour of its own for each class, however many there are, and a scale for numbers."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex, to_rgb

from deeper_insights.reporting.style import BLUE, GREEN, ORANGE, PINK, RED, SKY

FIRST = [BLUE, ORANGE, GREEN, PINK, RED, SKY]  # told apart by colour-blind eyes too
NO_COLOUR = "#b0b0b0"
AVOIDED = ["#ffffff", "#000000", NO_COLOUR]  # the ground, the outlines, and nodes in no group
LIGHTNESS = (0.35, 0.87)  # in Oklab; darker colours look alike, and lighter ones vanish on white
# Oklab (Ottosson 2020), in which distances follow what the eye sees.
TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
TO_OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]


def class_colours(count: int) -> list[str]:
    """Each further colour is the farthest from all before it (Glasbey et al. 2007)."""
    levels = np.linspace(0.05, 0.95, max(12, int(2 * count ** (1 / 3))))
    candidates = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(-1, 3)
    places = _oklab(candidates)
    distances = np.where((places[:, 0] > LIGHTNESS[0]) & (places[:, 0] < LIGHTNESS[1]), np.inf, 0)
    colours = [*AVOIDED, *FIRST]
    for number in range(len(AVOIDED) + count):
        if number == len(colours):
            colours.append(to_hex(candidates[distances.argmax()]))
        place = _oklab(np.array(to_rgb(colours[number])))
        distances = np.minimum(distances, ((places - place) ** 2).sum(axis=1))
    return colours[len(AVOIDED) :][:count]


def scale_colours(count: int) -> list[str]:
    """From low to high."""
    return list(map(to_hex, colormaps["viridis"](np.linspace(0.05, 0.95, count))))


def _oklab(rgb: np.ndarray) -> np.ndarray:
    return np.cbrt(rgb**2.2 @ np.transpose(TO_CONES)) @ np.transpose(TO_OKLAB)
