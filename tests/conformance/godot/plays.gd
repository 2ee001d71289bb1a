extends SceneTree
## A game that performs the plays of ../plays.py, and writes their answers to answers.json.

const Water := preload("moved/sea water/water.gd")

var _viewport: SubViewport
var _camera: Camera2D
var _levels: Array[Water]
var _water: Water
var _pictures := 0


func _initialize() -> void:
	await process_frame
	var all := []
	for play: Array in JSON.parse_string(FileAccess.get_file_as_string("res://plays.json")):
		_begin(play[0])
		var answers := []
		for step: Array in play[1]:
			var method := "_%s_step" % step[0].to_snake_case()
			var answer: Variant = await callv(method, step.slice(1))
			if answer != null:
				answers.append(answer)
		all.append(answers)
		_viewport.queue_free()
	FileAccess.open("res://answers.json", FileAccess.WRITE).store_string(JSON.stringify(all))
	quit()


func _begin(names: Array) -> void:
	_viewport = SubViewport.new()
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(_viewport)
	_camera = Camera2D.new()
	_camera.anchor_mode = Camera2D.ANCHOR_MODE_FIXED_TOP_LEFT
	_viewport.add_child(_camera)
	_levels = []
	for name: String in names:
		var scene: PackedScene = load("res://moved/sea water/levels/%s/%s.tscn" % [name, name])
		var level: Water = scene.instantiate()
		level.map_folder = "res://demo/levels/" + name
		_viewport.add_child(level)
		level.set_process(false)
		level._process(0.0)
		_levels.append(level)
	_use_step(0)


func _use_step(index: int) -> void:
	_water = _levels[index]
	for level in _levels:
		level.visible = level == _water


func _update_step(seconds: float) -> void:
	for level in _levels:
		level._process(seconds)


func _set_step(parameter: String, value: Variant) -> void:
	_water.set_parameter(parameter, Water.Level.value_of(value))


func _ring_step(x: float, y: float, radius: float) -> void:
	_water.ring(Vector2(x, y), radius)


func _wake_step(x: float, y: float, radius: float) -> void:
	_water.wake(self, Vector2(x, y), radius)


## The figure is one frame of a region of a sheet, and is flipped into its place.
func _figure_step(x: float, y: float, width: int, height: int) -> void:
	var sheet := Image.create_empty(5 * width, height, false, Image.FORMAT_RGBA8)
	sheet.fill_rect(Rect2i(3 * width, 0, width, height), Color.MAGENTA)
	var sprite := Sprite2D.new()
	sprite.texture = ImageTexture.create_from_image(sheet)
	sprite.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	sprite.region_enabled = true
	sprite.region_rect = Rect2(width, 0, 4 * width, height)
	sprite.hframes = 2
	sprite.frame = 1
	sprite.flip_h = true
	sprite.position = Vector2(x, y + height / 2.0)
	_viewport.add_child(sprite)
	_water.reflect(sprite, height / 2.0)


func _is_water_step(x: float, y: float) -> bool:
	return _water.is_water(Vector2(x, y))


func _current_step(x: float, y: float) -> Array:
	var current := _water.current(Vector2(x, y))
	return [current.x, current.y]


func _height_step(x: float, y: float) -> float:
	return _water.height(Vector2(x, y))


func _draw_step(x: float, y: float, zoom: float, width: int, height: int) -> String:
	_viewport.size = Vector2i(width, height)
	_camera.position = Vector2(x, y)
	_camera.zoom = Vector2(zoom, zoom)
	await process_frame
	await RenderingServer.frame_post_draw
	_pictures += 1
	_viewport.get_texture().get_image().save_png("res://%d.png" % _pictures)
	return "%d.png" % _pictures
