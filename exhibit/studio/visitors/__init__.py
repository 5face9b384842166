"""A kiosk's visitors: each is kept for a while, then folded into sums and erased."""

from exhibit.store.visitors.register import Ticket
from exhibit.store.visitors.vault import DiskFull
from exhibit.studio.visitors.guestbook import Guestbook
from exhibit.studio.visitors.wall import WallData

__all__ = ["DiskFull", "Guestbook", "Ticket", "WallData"]
