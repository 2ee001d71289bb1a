@tool
extends SubViewport
## A picture of the game's sprites, for the shader to read.

var _canvas := Node2D.new()


func _init() -> void:
	transparent_bg = true
	disable_3d = true
	gui_disable_input = true
	canvas_item_default_texture_filter = DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	render_target_update_mode = UPDATE_DISABLED
	add_child(_canvas)


## Begins this frame's picture.
func clear(new_size: Vector2i) -> void:
	size = new_size
	render_target_update_mode = UPDATE_ONCE
	RenderingServer.canvas_item_clear(_canvas.get_canvas_item())


## Draws the sprites in and under a node. [param to_picture] starts from global coordinates.
func add(node: CanvasItem, to_picture: Transform2D, tint := Color.WHITE) -> void:
	if not node.is_visible_in_tree():
		return
	tint *= node.modulate
	if node is Sprite2D and node.texture:
		var sprite: Sprite2D = node
		var sheet := Rect2(Vector2.ZERO, sprite.texture.get_size())
		if sprite.region_enabled:
			sheet = sprite.region_rect
		var cell := sheet.size / Vector2(sprite.hframes, sprite.vframes)
		var source := Rect2(sheet.position + cell * Vector2(sprite.frame_coords), cell)
		_add_sprite(sprite, sprite.texture, source, to_picture, tint)
	elif node is AnimatedSprite2D:
		var texture := _frame_of(node)
		if texture:
			_add_sprite(node, texture, Rect2(Vector2.ZERO, texture.get_size()), to_picture, tint)
	for child in node.get_children():
		if child is CanvasItem:
			add(child, to_picture, tint)


func _frame_of(sprite: AnimatedSprite2D) -> Texture2D:
	var frames := sprite.sprite_frames
	if not frames or not frames.has_animation(sprite.animation):
		return null
	return frames.get_frame_texture(sprite.animation, sprite.frame)


## Both kinds of sprite have the properties that this reads.
func _add_sprite(
	sprite: Node2D, texture: Texture2D, source: Rect2, to_picture: Transform2D, tint: Color
) -> void:
	var corner: Vector2 = sprite.offset - (source.size / 2.0 if sprite.centered else Vector2.ZERO)
	var flips := Vector2(-1.0 if sprite.flip_h else 1.0, -1.0 if sprite.flip_v else 1.0)
	var item := _canvas.get_canvas_item()
	RenderingServer.canvas_item_add_set_transform(item, to_picture * sprite.global_transform)
	texture.draw_rect_region(
		item, Rect2(corner, source.size * flips), source, tint * sprite.self_modulate
	)
