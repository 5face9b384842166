# After Jim Campbell's "Illuminated Averages": every frame of a film, summed as light
# and shown in a light box.
#
#   exhibit play shows/campbell.yaml
title: Illuminated Averages

series:
  film:
    # Put your own film here, as in `images: ~/Movies/wedding.mp4`, or a folder of frames.
    images: {sample: skies}
    step: 1s  # of a film, one frame a second

works:
  light-box:
    method: illuminated
    caption: "{count} frames, all at once"
  scenes:
    by: {clusters: 3}
    method: illuminated
    layout: {row: {labels: no}}
    print: {size: 180x45cm}

display: {hold: 20s, fade: 8s}
print: {size: 90x60cm}
