def box(tile):
    return tile.x, tile.y, tile.x + tile.pixels.shape[1], tile.y + tile.pixels.shape[0]


def overlap(one, other):
    a, b = box(one), box(other)
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
