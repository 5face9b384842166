# G'MIC. For the median, loading every image is far quicker than its `median_files`.
images=$2 output=$3

mean() { gmic -v - average_files "\"$images/*.jpg\"" round output "$output/00.png"; }
median() { gmic -v - "$images"/*.jpg blend_median round output "$output/00.png"; }

mkdir -p "$output"
"$1"
