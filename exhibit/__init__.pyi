# The Python API. Each name is imported on first use.

from .core.errors import ExhibitError as ExhibitError
from .core.errors import Mistake as Mistake
from .live.demo import demo as demo
from .live.desk import approve as approve
from .live.doctor import doctor as doctor
from .live.player import play as play
from .live.service import service as service
from .live.status import status as status
from .output.edition import freeze as freeze
from .output.film import film as film
from .output.rendering import average as average
from .output.rendering import render as render
from .show.loading import load_show as load_show
from .show.loading import make_show as make_show
from .studio.studio import Studio as Studio
from .studio.visitors.keeping import backup as backup
from .studio.visitors.keeping import forget as forget
from .studio.visitors.keeping import restore as restore
