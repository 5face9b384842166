# ImageMagick. It holds every image in memory, so batches of 5 are averaged on all cores, and then
# their means. That also keeps within the limits that Debian sets.
images=$2 output=$3 size=$4

batches() {
    mkdir -p "$output/parts"
    find "$images" -name '*.jpg' | MAGICK_THREAD_LIMIT=1 xargs -n 5 -P "$(nproc)" sh -c \
        "convert \"\$@\" $1 -evaluate-sequence mean -depth 16 '$output/parts/'\$\$.ppm" sh
    count=0
    for part in "$output"/parts/*; do
        count=$((count + 1))
        [ $count = 1 ] && set -- "$part" && continue
        set -- "$@" "$part" -compose blend -define "compose:args=$((100000 / count))e-3" -composite
    done
    convert "$@" -depth 8 "$output/00.png"
    rm -r "$output/parts"
}

mean() { batches ""; }
fit() { batches "-resize $size^ -gravity center -extent $size"; }
page() { batches "-normalize -deskew 40% -fuzz 40% -trim +repage -resize $size!"; }

"$1"
