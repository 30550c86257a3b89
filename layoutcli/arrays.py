"""Names for the kinds of array that the stages hand to each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Array = NDArray[Any]
