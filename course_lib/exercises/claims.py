"""The known mistakes of an exercise whose answer is a dictionary of `True` and `False`."""

from course_lib.checking import Mistake

Slip = tuple[str, str, str]  # the mistake's name, the key that it gets wrong, and the message


def flipped(truth: dict[str, bool], *slips: Slip) -> list[Mistake]:
    """One mistake for each slip: the truth, with that one entry reversed."""
    return [Mistake(name, text, truth | {key: not truth[key]}) for name, key, text in slips]


def misjudged(truth: dict[str, bool], *slips: Slip) -> list[Mistake]:
    """As `flipped`, for lettered claims. Each message first names its claim."""
    pointed = [(name, key, f"Look again at ({key}). {text}") for name, key, text in slips]
    return flipped(truth, *pointed)
