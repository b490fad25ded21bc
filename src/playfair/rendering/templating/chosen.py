"""Telling a `none` that the author chose from a value that is missing.

Only the first can be compared with `==` or `!=`. It is marked as it goes into a variable, a
namespace or a macro's argument, so a None that carries no mark came from the data.
"""

from jinja2.runtime import Macro
from jinja2.utils import Namespace
from msgspec.structs import replace

from playfair.rendering.templating.handles import Unread

CHOSEN_NONE = object()


def mark_none(is_own: bool, value: object) -> object:
    """The value to store in a variable: marked, if it is a None that the author chose."""
    if is_own and isinstance(value, Unread):
        return replace(value, is_chosen=True)
    return CHOSEN_NONE if is_own and value is None else value


def mark_none_for(callee: object, is_own: bool, value: object) -> object:
    """The same for an argument. Only a macro is sure to remove the mark again."""
    return mark_none(is_own and has_only_variables(callee), value)


def unmark_none(held: object) -> object:
    return None if held is CHOSEN_NONE else held


def is_chosen(held: object, attribute: str | None) -> bool:
    """Whether a variable, or this attribute of a namespace, carries the mark."""
    if attribute:
        held = getattr(held, attribute, None) if isinstance(held, Namespace) else None
    return held is CHOSEN_NONE or (isinstance(held, Unread) and held.is_chosen)


def has_only_variables(callee: object) -> bool:
    """Whether it is a macro that gets each argument in a variable, and none in `kwargs`."""
    return isinstance(callee, Macro) and not (callee.catch_varargs or callee.catch_kwargs)
