"""A typed formula as LaTeX."""

import ast

from linviz.core.base.expression import parse

# In characters of Python.
LINE_LENGTH = 60


def formula_lines(text: str) -> list[str]:
    """J = a formula that `Expression` has accepted. A long sum is broken between its terms."""
    tree = parse(text)
    terms = []
    while isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Add | ast.Sub):
        terms.append((f" {'+' if isinstance(tree.op, ast.Add) else '-'} {_latex(tree.right, 2)}", tree.right))
        tree = tree.left
    lines = [f"J = {_latex(tree, 0)}"]
    length = len(ast.unparse(tree))
    for latex, term in reversed(terms):
        if (length := length + len(ast.unparse(term))) > LINE_LENGTH:
            lines = [*lines, ""]
            length = len(ast.unparse(term))
        lines[-1] += latex
    return lines


def _latex(tree: ast.expr, binding: int) -> str:
    """In brackets if it binds more loosely than `binding`: 1 for a sum, 2 for a product, 3 for a power."""
    match tree:
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as sign, right=right):
            text = f"{_latex(left, 1)} {'+' if isinstance(sign, ast.Add) else '-'} {_latex(right, 2)}"
            own = 1
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            factor = _latex(right, 2)
            dot = r" \cdot " if factor[0].isdigit() else r" \, "
            text = _latex(left, 1 if isinstance(left, ast.UnaryOp) and binding < 2 else 2) + dot + factor
            own = 2
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            text = rf"\frac{{{_latex(left, 0)}}}{{{_latex(right, 0)}}}"
            own = 2
        case ast.BinOp(left=left, right=right):
            text = f"{_latex(left, 4)}^{{{_latex(right, 0)}}}"
            own = 3
        case ast.UnaryOp(op=sign, operand=operand):
            text = ("-" if isinstance(sign, ast.USub) else "+") + _latex(operand, 2)
            own = 1
        case ast.Call(func=function, args=[argument]):
            text = rf"\mathrm{{{ast.unparse(function)}}}\left({_latex(argument, 0)}\right)"
            own = 3
        case _:
            text = ast.unparse(tree).replace("_", r"\_")
            own = 4
    return rf"\left({text}\right)" if own < binding else text
