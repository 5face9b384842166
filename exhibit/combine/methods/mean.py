"""The plain average."""

from exhibit.combine.methods.method import Group, Method
from exhibit.core.picture import Picture


class Mean(Method):
    """Each pixel is the mean of the images that reach it, so borders never darken."""

    keyword = "mean"

    def pictures(self, group: Group) -> dict[str, Picture]:
        return {"": group.plate(group.sums.mean())}
