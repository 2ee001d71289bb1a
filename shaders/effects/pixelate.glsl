/*{
  "description": "Draws the water's patterns in square pixels on the map's own grid.",
  "stages": {"warp": 10},
  "parameters": {
    "size": {"type": "integer", "default": 1, "range": [1, 16], "unit": "pixels",
             "description": "The side of one pixel of the water, for art that is drawn enlarged."}
  }
}*/

void pixelate_warp(inout Water water) {
    vec2 centre = (floor(water.position / pixelate_size) + 0.5) * pixelate_size;
    water.plane += centre - water.position;
}
