@tool
extends RefCounted
## The game's rings and wakes, as the list that the shader reads.

enum Kind { CONTACT, RING, WAKE }

const MOST_SOURCES := 64
const SOURCE_SIZE := 8
const RING_SECONDS := 1.2
## For a wake to fade, once its swimmer has stopped.
const WAKE_SECONDS := 1.5
const WAKE_PIECES := 4

var _rings: Array[Mark] = []
var _trails := {}
var _numbers: PackedFloat32Array


class Mark:
	var point: Vector2
	var radius: float
	var seconds := 0.0

	func _init(at: Vector2, size: float) -> void:
		point = at
		radius = size


## Has the swimmer's place first, and then a few of the places that it has passed.
class Trail:
	var marks: Array[Mark] = []
	var is_fresh := true


func ring(point: Vector2, radius: float) -> void:
	_rings.push_front(Mark.new(point, radius))
	_rings.resize(mini(_rings.size(), MOST_SOURCES))


func wake(key: Variant, point: Vector2, radius: float, length: float) -> void:
	var head := Mark.new(point, radius)
	var trail: Trail = _trails.get(key)
	if not trail or point.distance_to(trail.marks[0].point) > length:
		trail = Trail.new()
		trail.marks = [head, Mark.new(point, radius)]
	elif trail.marks[0].point.distance_to(trail.marks[1].point) >= length / WAKE_PIECES:
		trail.marks.push_front(head)
	trail.marks[0] = head
	trail.marks.resize(mini(trail.marks.size(), WAKE_PIECES + 2))
	trail.is_fresh = true
	_trails[key] = trail


func update(delta: float) -> void:
	for mark in _rings:
		mark.seconds += delta
	while _rings and _rings[-1].seconds >= RING_SECONDS:
		_rings.pop_back()
	for key: Variant in _trails.keys():
		var trail: Trail = _trails[key]
		for i in range(1 if trail.is_fresh else 0, trail.marks.size()):
			trail.marks[i].seconds += delta
		trail.is_fresh = false
		if trail.marks[0].seconds >= WAKE_SECONDS:
			_trails.erase(key)


## [param first] has the numbers of the scene's own sprites, and [param length] is a wake's.
func numbers(first: Array, length: float) -> PackedFloat32Array:
	_numbers = PackedFloat32Array(first)
	for trail: Trail in _trails.values():
		_add_trail(trail.marks, length)
	for mark in _rings:
		var age := mark.seconds / RING_SECONDS
		_add(mark.point, mark.point, Kind.RING, mark.radius, Vector2(age, age))
	return _numbers


func _add(from: Vector2, to: Vector2, kind: Kind, radius: float, ages: Vector2) -> void:
	if _numbers.size() < MOST_SOURCES * SOURCE_SIZE:
		_numbers.append_array([from.x, from.y, to.x, to.y, kind, radius, ages.x, ages.y])


func _add_trail(marks: Array[Mark], length: float) -> void:
	var head := marks[0]
	var age := head.seconds / WAKE_SECONDS
	if age < 0.1:
		var half := Vector2(head.radius - 1.0, 0.0)
		_add(head.point - half, head.point + half, Kind.CONTACT, 0.0, Vector2.ZERO)
	var behind := 0.0
	for i in range(1, marks.size()):
		var step := marks[i - 1].point.distance_to(marks[i].point)
		behind += step
		var older := minf(maxf(behind / length, marks[i].seconds / WAKE_SECONDS), 1.0)
		if age < 1.0 and step > 0.5:
			_add(marks[i - 1].point, marks[i].point, Kind.WAKE, head.radius, Vector2(age, older))
		age = older
