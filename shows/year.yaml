# A year of one view, from a webcam or a picture taken each day at the same window.
#
#   exhibit play shows/year.yaml
title: A Year of One View

series:
  view:
    # Put your own folder here, as in `images: ~/Pictures/window`.
    images: {sample: skies}
    # If the camera was held in the hand, or has moved, add `align: features`.

works:
  the-year:
    # `method: median` would clear away whatever only passed by.
    finish: [tone]
    caption: "The whole year\n{count} pictures"
  drift:
    by: tour  # a running average along a path from like to like
    layout: {grid: {labels: no}}
  seasons:
    # The pictures part by likeness, so the seasons are found and not told.
    # If your files are dated, try `by: month` with `layout: grid`.
    by: tree
    layout: tree
    print: {size: 150x100cm}

display: {hold: 12s, fade: 6s}
print: {size: 90x60cm}
