"""What the parts of a recipe are built from."""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

Share = Annotated[float, Field(ge=0, le=1)]


def _expand(path: str) -> str:
    expanded = os.path.expandvars(path)
    if "${" in expanded:
        raise ValueError(f"{path} names an environment variable that is not set")
    return str(Path(expanded).expanduser())


Location = Annotated[str, AfterValidator(_expand)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                close = get_close_matches(str(key).lower(), cls.model_fields, n=1)
                hint = (
                    f"Did you mean '{close[0]}'?"
                    if close
                    else f"Use: {', '.join(cls.model_fields)}."
                )
                raise ValueError(f"unknown key '{key}'. {hint}")
        return values
