# Hugin's align_image_stack, with magnification and shift, and ImageMagick for the mean.
images=$2 output=$3

features() {
    mkdir -p "$output"
    align_image_stack -m -i --use-given-order -a "$output/aligned" "$images"/*.jpg
    convert "$output"/aligned*.tif -evaluate-sequence mean -alpha off "$output/00.png"
    rm "$output"/aligned*.tif
}

"$1"
