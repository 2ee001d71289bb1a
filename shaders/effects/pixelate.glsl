/*{
  "description": "Draws the water's patterns in square pixels on the map's own grid.",
  "stages": {"warp": 10},
  "parameters": {
    "size": {"type": "integer", "default": 1, "range": [1, 16], "unit": "pixels",
             "description": "The side of one pixel of the water, if that is larger than the art's."}
  }
}*/

void pixelate_warp(inout Water water) {
    float side = max(pixelate_size, art_pixel);
    vec2 centre = (floor(water.position / side) + 0.5) * side;
    water.plane += centre - water.position;
}
