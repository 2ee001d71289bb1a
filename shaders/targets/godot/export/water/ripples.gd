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

	func _init(at: Vector2, size := 0.0) -> void:
		point = at
		radius = size


## Has the swimmer's place first, and then a few of the places that it has passed.
class Trail:
	var marks: Array[Mark] = []
	var radius: float
	## Whether the first place was given in this frame, and so is still new.
	var is_fresh: bool
	var unseen_seconds: float


func ring(point: Vector2, radius: float) -> void:
	_rings.push_front(Mark.new(point, radius))
	_rings.resize(mini(_rings.size(), MOST_SOURCES))


func wake(key: Variant, point: Vector2, radius: float, length: float) -> void:
	var head := Mark.new(point)
	var trail: Trail = _trails.get(key)
	if not trail or point.distance_to(trail.marks[0].point) > length:
		trail = Trail.new()
		trail.marks = [head, Mark.new(point)]
	elif point == trail.marks[0].point:
		head = trail.marks[0]  # so that the wake of a swimmer at rest fades
	elif trail.marks[0].point.distance_to(trail.marks[1].point) >= length / WAKE_PIECES:
		trail.marks.push_front(head)
	trail.is_fresh = head != trail.marks[0]
	trail.marks[0] = head
	trail.marks.resize(mini(trail.marks.size(), WAKE_PIECES + 2))
	trail.radius = radius
	trail.unseen_seconds = 0.0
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
		trail.unseen_seconds += delta
		if trail.unseen_seconds >= WAKE_SECONDS:
			_trails.erase(key)


## [param first] has the numbers of the scene's own sprites, and [param length] is a wake's.
func numbers(first: Array, length: float) -> PackedFloat32Array:
	_numbers = PackedFloat32Array(first)
	for trail: Trail in _trails.values():
		_add_trail(trail, length)
	for mark in _rings:
		var age := mark.seconds / RING_SECONDS
		_add(mark.point, mark.point, Kind.RING, mark.radius, Vector2(age, age))
	return _numbers


func _add(from: Vector2, to: Vector2, kind: Kind, radius: float, ages: Vector2) -> void:
	if _numbers.size() < MOST_SOURCES * SOURCE_SIZE:
		_numbers.append_array([from.x, from.y, to.x, to.y, kind, radius, ages.x, ages.y])


func _is_on_the_way(from: Vector2, point: Vector2, to: Vector2) -> bool:
	return from.distance_to(point) + point.distance_to(to) < from.distance_to(to) + 0.01


## Pieces in one direction are joined, which is smoother and costs the shader less.
func _add_trail(trail: Trail, length: float) -> void:
	var marks := trail.marks
	var from := marks[0].point
	var age := marks[0].seconds / WAKE_SECONDS
	if trail.unseen_seconds < 0.1 * WAKE_SECONDS:
		var half := Vector2(trail.radius - 1.0, 0.0)
		_add(from - half, from + half, Kind.CONTACT, 0.0, Vector2.ZERO)
	var behind := 0.0
	for i in range(1, marks.size()):
		var to := marks[i].point
		behind += marks[i - 1].point.distance_to(to)
		var older := maxf(behind / length, marks[i].seconds / WAKE_SECONDS)
		var goes_on := i + 1 < marks.size() and _is_on_the_way(from, to, marks[i + 1].point)
		if age >= 1.0 or (older < 1.0 and goes_on):
			continue
		if from.distance_to(to) > 0.5:
			var last := from.lerp(to, (1.0 - age) / (older - age)) if older > 1.0 else to
			_add(from, last, Kind.WAKE, trail.radius, Vector2(age, minf(older, 1.0)))
		from = to
		age = older
