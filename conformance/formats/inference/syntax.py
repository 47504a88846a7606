"""Reading a template's syntax tree: its variables, and the constants that they are used with."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from jinja2 import Environment, meta, nodes

_NOT_ARGUMENTS = {"messages", "tools", "add_generation_prompt", "continue_final_message"}
_NOT_ARGUMENTS |= {"bos_token", "eos_token", "raise_exception", "strftime_now"}
# The fields through which each kind of expression passes on a value. For a dict, its keys.
_VALUE_FIELDS: dict[type[nodes.Node], tuple[str, ...]] = {
    nodes.CondExpr: ("expr1", "expr2"),
    nodes.Or: ("left", "right"),
    nodes.Filter: ("node", "args"),
    nodes.Call: ("node", "args"),
    nodes.Getattr: ("node",),
    nodes.Operand: ("expr",),
    nodes.List: ("items",),
    nodes.Tuple: ("items",),
    nodes.Dict: ("items",),
    nodes.Pair: ("key",),
}


class Syntax:
    def __init__(self, template: str) -> None:
        # `generation` is transformers' own tag, and only marks a part of the output.
        text = re.sub(r"{%[-+]?\s*(end)?generation\s*[-+]?%}", "", template)
        tree = Environment(extensions=["jinja2.ext.loopcontrols"]).parse(text)
        self.tree = tree
        self.literals = _texts([*tree.find_all(nodes.Const), *tree.find_all(nodes.TemplateData)])
        # Keys that the template may read from a message, and strings that it may search for.
        self.keys = {*self.literals, *(node.attr for node in tree.find_all(nodes.Getattr))}
        tests = tree.find_all((nodes.Compare, nodes.Call))
        searched = (leaf for test in tests for leaf in _leaves(test.iter_child_nodes()))
        # A string may also be searched for through a variable, so the other constants follow.
        constants = _texts([*searched, *tree.find_all(nodes.Const)])
        self.strings = list(dict.fromkeys(text.strip() for text in constants))
        self.names = {node.name for node in tree.find_all(nodes.Name)}
        self.locals = _locals(tree)
        self._groups = [list(_leaves(group)) for group in _related_expressions(tree)]
        self._groups_of: dict[str, list[int]] = defaultdict(list)
        for index, group in enumerate(self._groups):
            for name in filter(None, map(_name, group)):
                self._groups_of[name].append(index)
        # This folds the tree's constants, so it comes last.
        self.variables = sorted(meta.find_undeclared_variables(tree) - _NOT_ARGUMENTS)

    def constants(self, variable: str) -> list[Any]:
        """The strings and integers that the variable is compared with, or that are its defaults."""
        names, found = [variable], []
        seen_names, seen_groups = {variable}, set()
        for index in (index for name in names for index in self._groups_of[name]):
            if index in seen_groups:
                continue
            seen_groups.add(index)
            for leaf in self._groups[index]:
                if (other := _name(leaf)) is None:
                    found.append(leaf.as_const())  # type: ignore[attr-defined]
                elif other not in seen_names:
                    seen_names.add(other)
                    names.append(other)
        return list(dict.fromkeys(value for value in found if type(value) in (str, int)))


def _locals(tree: nodes.Template) -> set[str]:
    """The names that the template sets before it first reads them."""
    first_use: dict[str, str] = {}
    for node in tree.find_all((nodes.Assign, nodes.Name)):
        # In `set x = x or 1`, the right side comes first.
        names = [node] if isinstance(node, nodes.Name) else list(node.find_all(nodes.Name))[::-1]
        for name in names:
            first_use.setdefault(name.name, name.ctx)
    return {name for name, use in first_use.items() if use != "load"}


def _related_expressions(tree: nodes.Template) -> Iterator[Iterable[nodes.Node]]:
    """Groups of expressions with related values, such as the two sides of a comparison."""
    kinds = (nodes.Assign, nodes.Compare, nodes.Getitem, nodes.Filter, nodes.Call, nodes.Test)
    yield from (node.iter_child_nodes() for node in tree.find_all(kinds))
    macros = {macro.name: macro.args for macro in tree.find_all(nodes.Macro)}
    for call in tree.find_all(nodes.Call):
        yield from zip(macros.get(_name(call.node) or "", ()), call.args, strict=False)


def _leaves(expressions: Iterable[nodes.Node]) -> Iterator[nodes.Node]:
    for node in expressions:
        if isinstance(node, nodes.Name | nodes.NSRef | nodes.Const):
            yield node
        elif isinstance(node, nodes.Neg) and isinstance(node.node, nodes.Const):
            yield nodes.Const(-node.node.value if isinstance(node.node.value, int) else None)
        else:
            yield from _leaves(node.iter_child_nodes(only=_VALUE_FIELDS.get(type(node), ())))


def _name(node: nodes.Node) -> str | None:
    return node.name if isinstance(node, nodes.Name | nodes.NSRef) else None


def _texts(found: Iterable[nodes.Node]) -> list[str]:
    values = (getattr(node, "value", None) or getattr(node, "data", None) for node in found)
    return list(dict.fromkeys(value for value in values if isinstance(value, str)))
