"""Refuses a command line that gives one option two values, of which the parser would take the last in silence."""

from typing import Any

from typer.core import TyperGroup, TyperOption

from fabrickb.kb.base.errors import BadInput


class Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        innermost, words = command, list(rest)
        while isinstance(innermost, TyperGroup) and words:
            innermost = innermost.commands.get(words.pop(0))
        if innermost:
            _refuse_repeats([option for option in innermost.params if isinstance(option, TyperOption)], words)
        return name, command, rest


def _refuse_repeats(options: list[TyperOption], words: list[str]) -> None:
    by_flag = {flag: option for option in options if not option.is_flag for flag in option.opts}
    earlier: dict[str, str] = {}
    while words and words[0] != "--":
        flag, equals, value = words.pop(0).partition("=")
        if flag not in by_flag:
            continue
        option = by_flag[flag]
        if not equals and words:
            value = words.pop(0)
        if not option.multiple and earlier.setdefault(option.opts[0], value) != value:
            raise BadInput(f"{option.opts[0]} is given twice, with different values. Give one.")
