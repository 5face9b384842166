# After Jason Salavon's "Every Playboy Centerfold, The Decades" and "The Class of 1988":
# one kind of portrait, averaged, so that only its conventions are left.
#
#   exhibit play shows/salavon.yaml
title: The Decades

series:
  portraits:
    # Put your own folder here, as in `images: ~/Pictures/yearbooks`.
    images: {sample: portraits}
    # The ghosts come from a rigid fit with the whole frame kept.
    # Plain `align: face` bends every feature into place, and gives one sharp face.
    align: {face: {warp: eyes, framing: whole}}

works:
  everyone:
    finish: [levels]
    caption: "Everyone\n{count} portraits"
  decades:
    # Dates come from EXIF, a `metadata` table or the files' names.
    # With a subfolder for each decade, use `by: folder` here and below.
    by: decade
    finish: [levels]
    caption: "The {group}\n{count} portraits"
  side-by-side:
    by: decade
    finish: [levels]
    layout: row
    print: {size: 200x65cm}

display: {hold: 8s, fade: 4s}
print: {size: 100x125cm}
