@tool
extends RefCounted
## A level's numbers and pictures, as level.json lists them. Positions are map pixels.

const FORMAT := 1

var data: Dictionary
## The part of the map that was exported.
var view: Rect2
## The planes' pixels to a map pixel.
var density: float
## Where the planes lie on the map, in their own pixels.
var window: Rect2
## The values of the uniforms through which a shader reads the planes.
var planes: Dictionary

var _folder: String
var _pixels := {}


func _init(file: JSON, map_folder: String) -> void:
	data = file.data
	_folder = file.resource_path.get_base_dir()
	assert(data.format == FORMAT, _folder + " needs the runtime that was exported with it.")
	view = rect_of(data.view)
	density = data.density
	window = rect_of(data.window)
	planes = {
		water_pages = _load_pages(map_folder),
		water_index = load_texture("index.png"),
		water_blocks = value_of(data.blocks),
	}


static func rect_of(numbers: Array) -> Rect2:
	return Rect2(numbers[0], numbers[1], numbers[2], numbers[3])


## A uniform's numbers, in the type that a material has for them.
static func value_of(numbers: Variant) -> Variant:
	if not numbers is Array:
		return numbers
	match numbers.size():
		2:
			return Vector2(numbers[0], numbers[1])
		3:
			return Vector3(numbers[0], numbers[1], numbers[2])
		4:
			return Color(numbers[0], numbers[1], numbers[2], numbers[3])
	return Basis(
		value_of(numbers.slice(0, 3)), value_of(numbers.slice(3, 6)), value_of(numbers.slice(6))
	)


func load_texture(file: String) -> ImageTexture:
	return ImageTexture.create_from_image(_load_image(_folder.path_join(file)))


## From the planes' pixels to the map's.
func to_map() -> Transform2D:
	return Transform2D(0.0, window.position).scaled(Vector2.ONE / density)


## The red and green of the mask or the flow, from 0 to 255.
func read(plane: String, point: Vector2, blank: Vector2i) -> Vector2i:
	var cell := (point * density).floor() - window.position
	var inside := cell.posmodv(value_of(data.page_size))
	var page: Image = _pixels.get("%s-%d-%d.png" % [plane, cell.x - inside.x, cell.y - inside.y])
	if not page:
		return blank
	var color := page.get_pixelv(inside)
	return Vector2i(color.r8, color.g8)


func _load_image(path: String) -> Image:
	var image: Image = load(path)
	image.convert(Image.FORMAT_RGBA8)
	return image


func _load_pages(map_folder: String) -> Texture2DArray:
	var layers: Array[Image] = []
	for page: Dictionary in data.pages:
		var folder := map_folder if page.plane == "map" else _folder
		if folder:
			layers.append(_load_image(folder.path_join(page.file)))
		if page.plane in ["mask", "flow"]:
			_pixels[page.file] = layers.back()
	var pages := Texture2DArray.new()
	pages.create_from_images(layers)
	return pages
