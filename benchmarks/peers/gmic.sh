# G'MIC, whose commands on files keep one image at a time, or one band of them all.
images=$2 output=$3

mean() { gmic -v - average_files "\"$images/*.jpg\"" round output "$output/00.png"; }
median() { gmic -v - median_files "\"$images/*.jpg\"" round output "$output/00.png"; }

mkdir -p "$output"
"$1"
