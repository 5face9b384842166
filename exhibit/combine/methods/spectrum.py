"""A group's signature in frequency, after Torralba and Oliva (2003)."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from pydantic import Field, model_validator

from exhibit.combine import signatures
from exhibit.combine.group import Group, Stack
from exhibit.combine.methods.method import Scaled
from exhibit.combine.spectra import MOST_PLACES, mean_spectra, moment_name
from exhibit.core.geometry import Array
from exhibit.core.picture import Picture, Plate
from exhibit.measure.spectrum import whole_power


class Spectrum(Scaled):
    """The mean power spectrum: coarse forms in the middle, and fine detail towards the rim."""

    keyword = "spectrum"
    shorthand = "view"
    most_members = 1000

    view: Literal["glow", "contours"] = Field(
        "glow",
        description="`glow` shows the logarithm of the power. `contours` draws the lines that "
        "hold 60, 80 and 90% of the energy.",
    )
    grid: int | None = Field(
        None,
        ge=2,
        le=MOST_PLACES,
        description="Lays the spectra of so many by so many places over the mean picture.",
    )
    components: int | None = Field(
        None,
        ge=1,
        le=32,
        description="Shows so many principal components of the images' spectra, not their mean.",
    )

    @model_validator(mode="after")
    def _is_one_kind(self) -> "Spectrum":
        if self.components and (self.grid or self.view == "contours"):
            raise ValueError("`components` goes with neither `grid` nor `contours`")
        return self

    @property
    def moments(self) -> tuple[str, ...]:  # type: ignore[override]
        return () if self.components else (moment_name(self.grid),)

    @property
    def needs_members(self) -> bool:
        return self.components is not None

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        def logs_of(index: int) -> Array:
            return signatures.coarse_log(whole_power(stack.layer(index)))

        logs = np.array([*stack.run(logs_of, range(len(stack.members)))])
        found = signatures.spectral_components(logs, self.components or 0)
        no_variety = [np.zeros((1, 1), np.float32)]
        return {str(number): each for number, each in enumerate(found or no_variety, 1)}

    def measure(self, groups: Iterable[Group]) -> tuple[float, float] | float | None:
        if self.components:
            return None
        spectra = np.array([self._spectra(group) for group in groups])
        if self.view == "glow":
            return signatures.glow_range(spectra)
        return signatures.contour_reach(spectra)

    def pictures(self, group: Group) -> dict[str, Picture]:
        aspect = group.size[0] / group.size[1]
        if self.components:
            found = group.layered.items()
            return {label: signatures.spread([[Plate(each)]], aspect) for label, each in found}
        spectra, scale = self._spectra(group), self.scale(group)
        drawn = signatures.glow if self.view == "glow" else signatures.Contours
        if not self.grid:
            return {"": signatures.spread([[drawn(spectra[0, 0], scale)]], aspect)}
        side = signatures.overlay_side(self.grid)
        rows = [[drawn(each, scale, side) for each in row] for row in spectra]
        return {"": signatures.Overlay(group.mean_plate(), signatures.spread(rows, aspect))}

    def _spectra(self, group: Group) -> Array:
        return mean_spectra(group.totals[moment_name(self.grid)], self.grid)
