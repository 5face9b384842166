# After Francis Galton, who from 1878 exposed many portraits on one photographic plate.
#
# He made composite portraits in the service of eugenics, a word that he coined. He hoped
# to find the face of the criminal, of the sick and of a race, and to rank people by it.
# No average reveals character or kind. It shows who was put into it, by whom, and how
# they were photographed. The caption says so, and should stay with the picture.
#
#   exhibit play shows/galton.yaml
title: Galton's Plate

series:
  sitters:
    # Put your own folder here, as in `images: ~/Pictures/family`.
    images: {sample: portraits}
    # He matched the eyes and the mouth, and nothing else.
    align: {face: {warp: eyes-mouth, framing: head}}

works:
  plate:
    finish: &albumen
      - levels
      - tone: {contrast: 1.5}
      - mono: {dark: "#1c120d", light: "#f6efdf", tint: "#a8968a"}
      - grain
    caption: >-
      {count} people on one plate. Francis Galton made such pictures in the service of
      eugenics. No average reveals character or kind.
  exposures:
    by: buildup  # 1, 2, 4... sitters: the person dissolves
    finish: *albumen
    layout: {grid: {labels: "{count}"}}
    caption: Any faces, added together, come to look alike.
    print: {size: 90x60cm}

display: {hold: 15s, fade: 4s}
print: {size: 40x50cm, border: 4cm, paper: "#f6efdf"}
