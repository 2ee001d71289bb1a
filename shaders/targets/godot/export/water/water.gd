@tool
extends Node2D
## Draws the water that tarn has exported, and lets a game play with it.
##
## This node's origin is the map's. Points are global, and a radius is in the map's pixels.

const Level := preload("level.gd")
const Ripples := preload("ripples.gd")
const Sprites := preload("sprites.gd")

const OVER_PLANE := 1
const MAP_PLANE := 2
const LARGEST_PICTURE := 2048.0
## Waves bring in reflections from this far outside the view.
const SPRITE_MARGIN := 96.0
const STILL_FLOW := Vector2i(128, 128)
## The editor saves every uniform with a material. These must follow the latest export all the same.
const FACTS: Array[String] = [
	"loop_seconds",
	"own_color",
	"own_shades",
	"map_size",
	"density",
	"cell_size",
	"window_corner",
	"last_cell",
	"tile_corner",
	"tile_size",
]

@export var level_file: JSON
## Has the pictures of the rest of the map, for a game with no tile map of its own.
@export_dir var map_folder := ""

var level: Level
## Seconds since the first frame.
var time := 0.0

var _has_started := false
var _bodies: Array[ShaderMaterial] = []
var _materials: Array[ShaderMaterial] = []
var _images: Array[Texture2D] = []
var _ripples := Ripples.new()
var _reflected := {}
var _pictures := {}


func _enter_tree() -> void:
	if not level:
		_load_level()
	# By then the cameras and the sprites have made their last move of the frame.
	RenderingServer.frame_pre_draw.connect(_prepare_frame)


func _exit_tree() -> void:
	RenderingServer.frame_pre_draw.disconnect(_prepare_frame)


func _process(delta: float) -> void:
	if _has_started:
		time += delta
	_has_started = true
	_ripples.update(delta)
	if Engine.is_editor_hint():
		queue_redraw()


## Starts a ring.
func ring(point: Vector2, radius := 0.0) -> void:
	_ripples.ring(to_local(point), radius)


## Trails a wake. Call it in every frame in which [param swimmer] is in the water.
func wake(swimmer: Object, point: Vector2, radius := 4.0) -> void:
	_ripples.wake(swimmer.get_instance_id(), to_local(point), radius, _wake_length())


## From now on, mirrors each Sprite2D and AnimatedSprite2D in and under a node, about a line that is
## [param feet] below the node's origin.
func reflect(node: Node2D, feet := 0.0) -> void:
	_reflected[node.get_instance_id()] = feet


func stop_reflecting(node: Node2D) -> void:
	_reflected.erase(node.get_instance_id())


## Null if no body of water has that parameter.
func get_parameter(parameter: String) -> Variant:
	for body in _bodies.size():
		if _has_parameter(body, parameter):
			return _parameter_of(body, parameter)
	return null


## Sets it in each body of water that has it.
func set_parameter(parameter: String, value: Variant) -> void:
	if get_parameter(parameter) == null:
		push_error(parameter + " is no parameter of this water: export it with that effect on.")
	for body in _bodies.size():
		if _has_parameter(body, parameter):
			_bodies[body].set_shader_parameter(parameter, value)


func is_water(point: Vector2) -> bool:
	return _body_at(point) >= 0


## In pixels a second.
func current(point: Vector2) -> Vector2:
	var body := _body_at(point)
	if not _has_parameter(body, "flow_speed"):
		return Vector2.ZERO
	var flow := Vector2(level.read("flow", to_local(point), STILL_FLOW) - STILL_FLOW) / 127.0
	return global_transform.basis_xform(flow * _parameter_of(body, "flow_speed"))


## How far the swell lifts the surface: the shader's waves_swell and waves_rise.
func height(point: Vector2) -> float:
	var body := _body_at(point)
	if not _has_parameter(body, "waves_height"):
		return 0.0
	var loop: float = level.data.loop_seconds
	var period: float = _parameter_of(body, "waves_period")
	var cycles := maxf(1.0, roundf(loop / period))
	var fit := loop / cycles / period
	var length: float = _parameter_of(body, "waves_length") * fit
	var frequency := Vector2.from_angle(deg_to_rad(_parameter_of(body, "waves_direction"))) / length
	if level.data.tiles:
		frequency = (frequency * level.view.size + Vector2(0.5, 0.5)).floor() / level.view.size
	var turns := to_local(point).dot(frequency) - cycles * _loop_time() / loop
	return sin(TAU * turns) * _parameter_of(body, "waves_height") * minf(fit, 1.0) * global_scale.y


func _body_at(point: Vector2) -> int:
	var body: int = level.read("mask", to_local(point), Vector2i.ZERO).x - 1
	return -1 if body < 0 or level.data.bodies[body].get("air", false) else body


func _has_parameter(body: int, parameter: String) -> bool:
	if body < 0:
		return false
	var exported: Dictionary = level.data.bodies[body]
	return parameter in exported.uniforms or parameter in exported.images


## A material knows only the values that were set on it.
func _parameter_of(body: int, parameter: String) -> Variant:
	var value: Variant = _bodies[body].get_shader_parameter(parameter)
	if value != null:
		return value
	var exported: Dictionary = level.data.bodies[body]
	if parameter in exported.images:
		return level.load_texture(exported.images[parameter])
	return Level.value_of(exported.uniforms[parameter])


func _wake_length() -> float:
	var length: Variant = get_parameter("ripples_wake_length")
	return 40.0 if length == null else length


func _loop_time() -> float:
	return fposmod(level.data.start + time, level.data.loop_seconds)


func _load_level() -> void:
	level = Level.new(level_file, map_folder)
	for body: Dictionary in level.data.bodies:
		var node: Node2D = get_node("Body%d" % (_bodies.size() + 1))
		_bodies.append(node.material)
		_add_layer(node, body.rects, _facts_of(body))
		for parameter: String in body.images:
			_images.append(_parameter_of(_bodies.size() - 1, parameter))
			_send(node.material, {parameter: _images.back()})
		if body.reflects:
			_add_picture("water_reflected", node.material)
		if body.mirrors:
			_add_picture("water_upright", node.material)
	_add_layer($Over, level.data.over, {plane = OVER_PLANE})
	if map_folder:
		var map := Node2D.new()
		map.material = $Over.material.duplicate()
		add_child(map, false, INTERNAL_MODE_FRONT)
		_add_layer(map, [[0, 0, level.window.size.x, level.window.size.y]], {plane = MAP_PLANE})


func _facts_of(body: Dictionary) -> Dictionary:
	var facts := {}
	for uniform: String in body.uniforms:
		if uniform in FACTS:
			facts[uniform] = Level.value_of(body.uniforms[uniform])
	return facts


func _add_layer(node: Node2D, rects: Array, values: Dictionary) -> void:
	_materials.append(node.material)
	_send(node.material, level.planes)
	_send(node.material, values)
	if rects:
		node.draw.connect(_draw_rects.bind(node, rects))


func _add_picture(uniform: String, reader: ShaderMaterial) -> void:
	if uniform not in _pictures:
		_pictures[uniform] = Sprites.new()
		add_child(_pictures[uniform], false, INTERNAL_MODE_BACK)
	_send(reader, {uniform: _pictures[uniform].get_texture()})


## Goes past the material, which would save the values with the scene.
func _send(target: ShaderMaterial, values: Dictionary) -> void:
	for uniform: StringName in values:
		var value: Variant = values[uniform]
		RenderingServer.material_set_param(
			target.get_rid(), uniform, value.get_rid() if value is Texture else value
		)


func _draw_rects(node: Node2D, rects: Array) -> void:
	var cells := PackedVector2Array()
	for numbers: Array in rects:
		var rect := Level.rect_of(numbers)
		var across := Vector2(rect.end.x, rect.position.y)
		var down := Vector2(rect.position.x, rect.end.y)
		cells.append_array([rect.position, across, down, across, rect.end, down])
	RenderingServer.canvas_item_add_triangle_array(
		node.get_canvas_item(), range(cells.size()), level.to_map() * cells, [Color.WHITE], cells
	)


func _prepare_frame() -> void:
	if not is_visible_in_tree():
		return
	var seen := get_global_transform_with_canvas().affine_inverse() * get_viewport_rect()
	var frame := posmod(floori(time * level.data.fps + 0.001), int(level.data.frames))
	var wakes: Array = level.data.wakes[frame] if level.data.wakes else []
	var ripples := _ripples.numbers(wakes, _wake_length())
	var values := {
		water_frame = frame,
		loop_time = _loop_time(),
		camera = seen.position - level.view.position,
		water_sprites = _draw_sprites(seen),
		water_ripples = ripples,
		water_ripple_count = float(ripples.size()) / Ripples.SOURCE_SIZE,
	}
	for target in _materials:
		_send(target, values)


## Returns the pictures' corner in the planes, and their pixels to one of the planes'.
func _draw_sprites(seen: Rect2) -> Vector3:
	var to_planes := level.to_map().affine_inverse()
	var area := (to_planes * seen.grow(SPRITE_MARGIN)).intersection(
		Rect2(Vector2.ZERO, level.window.size)
	)
	for id: int in _reflected.keys():
		if not is_instance_id_valid(id):
			_reflected.erase(id)
	if _reflected.is_empty() or not area.has_area():
		return Vector3.ZERO
	var corner := area.position.floor()
	var zoom := minf(LARGEST_PICTURE / maxf(area.size.x, area.size.y), 1.0)
	var to_picture := to_planes.translated(-corner).scaled(Vector2(zoom, zoom))
	for uniform: String in _pictures:
		var picture: Sprites = _pictures[uniform]
		# Sizes go in steps, so that a zoom seldom needs a new texture.
		picture.clear(((area.end - corner) * zoom / 256.0).ceil() * 256.0)
		for id: int in _reflected:
			var node: Node2D = instance_from_id(id)
			if not node.is_inside_tree():
				continue
			var mirror := Transform2D.IDENTITY
			if uniform == "water_reflected":
				var line := to_local(node.global_position + Vector2(0.0, _reflected[id])).y
				mirror = Transform2D.FLIP_Y.translated(Vector2(0.0, 2.0 * line))
			picture.add(node, to_picture * mirror * global_transform.affine_inverse())
	return Vector3(corner.x, corner.y, zoom)
