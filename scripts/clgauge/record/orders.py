"""Random orders, since a fixed one turns the effect of a predecessor into a bias that no spread reveals."""

import random
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


def shuffled(items: Sequence[Item]) -> list[Item]:
    return random.sample(items, len(items))


def there_and_back(sides: Sequence[Item]) -> list[Item]:
    """Such as old, new, new, old, in which a steady drift of the host cancels."""
    order = shuffled(sides)
    return order + order[::-1]
