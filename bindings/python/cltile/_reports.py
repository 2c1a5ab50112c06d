"""How far each result of a batch can be trusted."""

import numpy as np

from ._errors import InvalidArgument
from ._places import Place
from ._shapes import Array, Shape


class Reports:
    """Pass one as `reports=`, and the call fills it. Each property has the batch's shape.

    `fields` is a float32 array beside the result, whose last axis holds the bits of the int32
    `info`, then `rcond` and `error`. Reading a property waits for it if it is on the device.
    """

    def __init__(self) -> None:
        self.fields: Array = None

    @property
    def info(self) -> Array:
        """0 for a usable result."""
        return self._on_host().view(np.int32)[..., 0][()]

    @property
    def rcond(self) -> Array:
        """The reciprocal of the condition number in the 1-norm."""
        return self._on_host()[..., 1][()]

    @property
    def error(self) -> Array:
        """An estimate of the result's relative error."""
        return self._on_host()[..., 2][()]

    def _on_host(self) -> Array:
        if self.fields is None:
            raise InvalidArgument("no call has filled these reports. One that raises does not")
        return self.fields if isinstance(self.fields, np.ndarray) else self.fields.get()


def new_fields(place: Place, reports: Reports | None, batch: Shape) -> Array:
    """Room for a call's reports, if it is to give any. The old ones go, in case it raises."""
    if reports is None:
        return None
    reports.fields = None
    return place.empty((*batch, 3), np.dtype(np.float32))


def keep_fields(reports: Reports | None, fields: Array) -> None:
    if reports is not None:
        reports.fields = fields
