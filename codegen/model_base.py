"""What the two parts of the data's format, model.py and config_model.py, are built from."""

from __future__ import annotations

from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict

Item = TypeVar("Item")
Several = Annotated[list[Item], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
