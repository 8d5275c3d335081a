"""What the parts of the data's format are built from."""

from __future__ import annotations

from typing import Annotated, TypeVar, Union

from pydantic import BaseModel, BeforeValidator, ConfigDict, StrictBool, StrictStr

Item = TypeVar("Item")
Several = Annotated[list[Item], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]
Pattern = dict[str, Union[StrictBool, list[Union[StrictStr, StrictBool]]]]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
