"""The hooks of docs/recipes.md, as a reader would copy them."""

import re

from codegen import ROOT


def recipe(name):
    return re.search(rf"(?s)```python\n(# {name}\.py\n.*?)```", (ROOT / "docs/recipes.md").read_text("utf-8"))[1]


def recipe_table(name):
    on_error = re.search(r'on_error=("\w+")', recipe(name))[1]
    return f'[hooks.{name}]\ncall = "{name}.py:handle"\non_error = {on_error}\n'
