title: Every One, All at Once

series:
  skies:
    images: {sample: skies}
  portraits:
    images: {sample: portraits}
    align: face
  book:
    images: {sample: pages}
    align: page
  sonata:
    images: {sample: score}
    align: page

works:
  every-sky:
    series: skies
    finish: [equalize]
    caption: "Every sky, equalized"
  horizons:
    series: skies
    by: {clusters: {count: 4}}
    caption: "{count} skies that look alike"
  classes:
    series: portraits
    by: era
    caption: "The class of the {group}\n{count} invented portraits"
  every-page:
    series: book
    method: palimpsest
    caption: "Every page of a book\n{count} pages"
  everyone:
    series: portraits
    finish: [levels]
    caption: "Everyone\n{count} invented portraits"
  otherworld:
    series: portraits
    finish: [{equalize: {scope: local, channels: rgb, strength: 0.5}}]
    caption: "Everyone, equalized"
  every-note:
    series: sonata
    method: palimpsest
    caption: "Every note of a sonata\n{count} pages"

display: {hold: 5s, fade: 3s}
