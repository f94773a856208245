"""The types of value that digest.toml takes, in the ways that people write them."""

from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
)


def _as_text(value: Any) -> Any:
    """TOML lets people write labels and dates bare: yes = 1, test_from = 2024-07-01."""
    return value if isinstance(value, list | dict) else str(value)


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _number_if_numeric(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("write a number here, not true or false")
    try:
        return float(value)
    except (TypeError, ValueError):
        return value


def _as_share(value: Any) -> float:
    is_percent = isinstance(value, str) and value.strip().endswith("%")
    share = _number_if_numeric(value.strip()[:-1] if is_percent else value)
    if isinstance(share, float) and 0 < share < (100 if is_percent else 1):
        return share / 100 if is_percent else share
    raise ValueError('write a share above 0 and below 1, such as 0.9 or "90%"')


AsText = Annotated[str, BeforeValidator(_as_text)]
AsTexts = Annotated[list[AsText], BeforeValidator(_as_list)]
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_number_if_numeric)]
Numbers = Annotated[list[Number], BeforeValidator(_as_list)]
Price = Annotated[float, Field(ge=0, le=1e15, allow_inf_nan=False), BeforeValidator(_number_if_numeric)]
PriceOrGain = Annotated[float, Field(ge=-1e15, le=1e15, allow_inf_nan=False), BeforeValidator(_number_if_numeric)]
Share = Annotated[float, BeforeValidator(_as_share)]
PriceOrColumn = Annotated[PriceOrGain | str, BeforeValidator(_number_if_numeric)]
Threshold = Annotated[Number | Literal["break-even", "tuned"], BeforeValidator(_number_if_numeric)]
Indicator = Annotated[str, Field(pattern=r"^\w[\w.\-]*$")]
Name = Annotated[str, Field(min_length=1)]
# A file, a folder, a pattern, or a list of them.
Files = Name | Annotated[list[Name], Field(min_length=1)]
Count = Annotated[int, Field(ge=0, le=10**15), BeforeValidator(_number_if_numeric)]
ScoresMean = Literal["event", "opposite", "answer"]


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
