"""The seeded source of every random choice."""

import colorsys
import math
import random
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")
Colour = tuple[int, int, int]


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, *options: T) -> T:
        return self.choice(options)

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def skewed(self, low: int, high: int) -> int:
        """A whole number, small ones more often, as the lengths of real things are."""
        return min(high, int(math.exp(self.uniform(math.log(low), math.log(high + 1)))))

    def _colour(self, lightness: float, saturation: float) -> Colour:
        hue = self.uniform(0.52, 0.66) if self.chance(0.35) else self.random()
        red, green, blue = colorsys.hls_to_rgb(hue, lightness, saturation)
        return int(red * 255), int(green * 255), int(blue * 255)

    def dark_colour(self) -> Colour:
        return self._colour(self.uniform(0.15, 0.4), self.uniform(0.25, 0.9))

    def strong_colour(self) -> Colour:
        return self._colour(self.uniform(0.18, 0.52), self.uniform(0.25, 1))

    def middle_colour(self) -> Colour:
        return self._colour(self.uniform(0.5, 0.68), self.uniform(0.1, 0.7))

    def pale_colour(self) -> Colour:
        return self._colour(self.uniform(0.8, 0.96), self.pick(0, self.random(), self.random()))
