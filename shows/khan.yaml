# After Idris Khan's "every... page" photographs: all the pages of a book or a score
# on one sheet. What repeats goes black, and what happens once is left as a trace.
#
#   exhibit play shows/khan.yaml
title: Every Page

series:
  book:
    # Put your own scans here, as in `images: ~/Scans/atlas` or `images: atlas.pdf`.
    images: {sample: pages}
    align: page
  score:
    images: {sample: score}
    align: page

works:
  every-page:
    series: book
    method: palimpsest
    caption: "Every page\n{count} pages"
  every-note:
    series: score
    method: palimpsest
    caption: "Every note\n{count} pages"
  diptych:
    panels: [every-page, every-note]
    print: {size: 150x105cm}

display: {hold: 15s, fade: 6s}
print: {size: 100x140cm, border: 5cm}
