"""The most that exhibit takes. Past each, it refuses before it starts the work."""

MAX_IMAGE_PIXELS = 400_000_000  # an A2 sheet at 600 dpi has 139 million
MAX_SIDE = 32_000  # of anything that is held whole: OpenCV's warps stop at 32,767
MAX_CHANNELS = 8  # CMYK, transparency and a few saved selections
MAX_PAGES = 10_000
MAX_FRAMES = 1_000_000  # over nine hours at 30 frames a second

MAX_CANVAS_PIXELS = 2_500_000_000  # 3 by 5 metres at 300 dpi
MAX_CANVAS_SIDE = 65_000  # JPEG stops at 65,500
MAX_SCREEN_PIXELS = 100_000_000  # three 8K screens
MAX_ASPECT = 20

MAX_SHOW_BYTES = 2_000_000
MAX_SHOW_VALUES = 200_000
MAX_SHOW_DEPTH = 30
MAX_VALUE_LENGTH = 10_000  # characters: four pages of wall text
MAX_WORKS = 2000  # and as many series, and entries in the playlist
MAX_NAME_FIELDS = 12
MAX_BINS = 100
MAX_GROUPS = 400  # in one work: a picture for every day of the year

MAX_TABLE_BYTES = 500_000_000
MAX_TABLE_LINES = 5_000_000
MAX_TABLE_CELLS = 50_000_000  # a million works in fifty columns
MAX_WORKBOOK_CELLS = 10_000_000  # from A1 to the furthest cell in use: the reader holds them all
MAX_WORKBOOK_MEMORY = 2_000_000_000  # bytes
