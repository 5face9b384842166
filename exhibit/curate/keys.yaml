# What each key of a show file means, for the schema and the reference. Operators describe their own.
Show:
  title: The show's name, which a caption can hold as `{title}`.
  languages: "Codes such as `[en, fr]`. Any text may then be `{en: ..., fr: ...}`."
  wording: Your own words for the lines that a kiosk shows.
  series: By name, each set of images and the way it is aligned.
  works: By name, each recipe over a series. With none, each series plays its mean.
  playlist: The works to play, in order. By default, all of them.
  display: How the wall looks.
  print: How `render --print` makes each picture.
Series:
  images: "A folder, glob, PDF, TIFF or video, or a list of them; or `{sample: portraits}`."
  metadata: A CSV file or workbook with a row for each file. Its columns become fields.
  fields: Fields read from the files' names.
  align: The aligner.
  aspect: The canvas's shape, such as `4:5`. By default, the one that suits the images.
  step: Of a video, every so many frames, or one every so often, such as `2s`.
  overrides: Corrections, by file. `file#3` names one page or face.
  approve: Each newcomer waits until an attendant approves it.
  camera: A camera's index, name, device path or stream URL, or a video to rehearse with.
  trigger: "What takes a picture: `button`, `auto` (whoever holds still) or `{every: 10min}`."
  ask: Up to three questions for visitors, each under the name of the field that it fills.
  keep: How long one visitor's own picture exists, or `forever`.
  min_group: The fewest visitors that a picture may hold.
  master: The box, in pixels, within which visitors' sums are kept.
Sample:
  sample: A set of images that exhibit draws itself.
DerivedFields:
  from_name: A pattern, such as `"cam_{year}_{month}_{day}_{rest}"`.
Step:
  frames: One frame in so many.
  seconds: One frame in so many seconds.
Override:
  leave_out: Sets the image aside.
  turn: "Degrees clockwise: 90, 180 or 270."
  face: Which face to take, from 1 in reading order.
  points: Each as `[x, y]`. For a face, the pupils from left to right, and perhaps the mouth.
  corners: Of a sheet, each as `[x, y]`, clockwise from its top left.
  box: Left, top, right and bottom.
Camera:
  device: An index, name, device path, stream URL or video.
  resolution: Such as `1920x1080`.
  rotate: "Degrees clockwise: 90, 180 or 270."
  crop: Left, top, right and bottom, as fractions of the turned frame.
  exposure: A fixed exposure, in the camera's own units.
  white_balance: A fixed colour temperature, in kelvin.
Every:
  every: The time between pictures.
Question:
  question: What the visitor is asked.
  answers: Up to six.
Work:
  series: The series that it is made from. It can be left out if the show has only one.
  where: "Selects images by their fields: `{chamber: Senate}`, `{year: {from: 1940, to: 1959}}`."
  by: A field's name, or a grouping. Each group gives its own pictures.
  method: How a group's images are combined.
  finish: What is done to each picture, in order.
  caption: It may hold `{count}`, `{group}`, `{label}`, `{work}`, `{series}` and `{title}`.
  layout: Joins the work's pictures into one.
  panels: Other works, side by side, in place of a series.
  print: Overrides the show's `print`.
Where:
  within: Only images dated within this time of now.
  last: Only the latest so many.
  not: Leaves out what these conditions select.
Span:
  from: The lowest value that is taken.
  to: The highest value that is taken.
Entry:
  work: A work's name.
  hold: Overrides the display's.
  fade: Overrides the display's.
Display:
  hold: How long each picture stays.
  fade: How long one picture takes to become the next.
  background: A colour's name, or `"#rrggbb"`.
  screen: Which screen, from 1.
  rotate: Degrees clockwise, for a screen that is hung on its side.
  font: A TrueType or OpenType file, for captions.
  hours: When the show is open, such as `Tue-Sun 10:00-18:00`. By default, always.
Hours:
  from: The time at which it opens.
  to: The time at which it closes, which may be after midnight.
  days: Such as `Tue-Sun`, or a list.
Print:
  format: The kind of file.
