extends Node2D
## The level as tarn renders it. While the pointer is pressed, a swimmer follows it.
## N and P go to the next level and the previous one.

const Water := preload("../water/water.gd")

const LEVEL_SCENE := "res://water/levels/%s/%s.tscn"
const SCROLL_SPEED := 400.0
const MORE_RAIN := 120.0
const LARGEST_WINDOW := Vector2(1920, 1080)

var _scroll := Vector2.ZERO
var _pointer := Vector2.ZERO
var _rain: Variant

@onready var _water: Water = $Water
@onready var _swimmer: Node2D = $Swimmer
@onready var _sprite: Sprite2D = $Swimmer/Sprite
@onready var _camera: Camera2D = $Camera
@onready var _label: Label = $Screen/Label


func _ready() -> void:
	_start_level()


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key.pressed and key.keycode in [KEY_N, KEY_P]:
		_change_level(1 if key.keycode == KEY_N else -1)


func _change_level(step: int) -> void:
	var names: Array[String] = []
	for each in DirAccess.get_directories_at("res://water/levels"):
		if ResourceLoader.exists(LEVEL_SCENE % [each, each]):
			names.append(each)
	var next := names[posmod(names.find(_water.map_folder.get_file()) + step, names.size())]
	_water.free()
	_water = load(LEVEL_SCENE % [next, next]).instantiate()
	_water.map_folder = "res://demo/levels/" + next
	add_child(_water)
	move_child(_water, 0)
	_start_level()


func _start_level() -> void:
	_rain = _water.get_parameter("rain_rate")
	_scroll = Vector2.ZERO
	get_window().title = _water.map_folder.get_file()
	_camera.zoom = Vector2.ONE * _water.level.data.scale
	# Once the editor has saved project.godot, a later export leaves the size there as it is.
	get_window().size = (_water.level.view.size * _camera.zoom).min(LARGEST_WINDOW).round()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_pointer = event.position
	if not (event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT):
		return
	_swimmer.visible = event.is_pressed()
	if _rain != null:
		_water.set_parameter("rain_rate", _rain + MORE_RAIN if event.is_pressed() else _rain)
	if event.is_pressed():
		_water.ring(_to_map(_pointer), 4.0)
		_water.reflect(_swimmer)
	else:
		_water.stop_reflecting(_swimmer)


func _process(delta: float) -> void:
	var room := _water.level.view.size * _camera.zoom - get_viewport_rect().size
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	_scroll = (_scroll + way * SCROLL_SPEED * delta).clamp(Vector2.ZERO, room.max(Vector2.ZERO))
	_camera.position = _to_map(Vector2.ZERO)
	_label.visible = _swimmer.visible
	if _swimmer.visible:
		_swimmer.position = _to_map(_pointer)
		_sprite.position.y = -_water.height(_swimmer.position)
		_water.wake(_swimmer, _swimmer.position)
		_label.text = _describe(_swimmer.position)


func _to_map(on_screen: Vector2) -> Vector2:
	return _water.level.view.position + (on_screen + _scroll.round()) / _camera.zoom


func _describe(point: Vector2) -> String:
	if not _water.is_water(point):
		return "land"
	var current := _water.current(point)
	return "water: current %.0f, %.0f; height %.1f" % [current.x, current.y, _water.height(point)]
