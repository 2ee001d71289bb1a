/*{
  "description": "Gives the water a current, which carries the other effects' patterns along.",
  "stages": {"warp": 30},
  "fields": ["flow"],
  "parameters": {
    "speed": {"type": "number", "default": 36, "range": [0, 240], "unit": "pixels a second",
              "description": "How fast the water goes where the current is at full strength."},
    "direction": {"type": "flow_direction",
                  "description": "One steady current, as [x, y]. A length of 1 or more is full strength."},
    "map": {"type": "flow_map",
            "description": "A flow map, stretched over the map: red is x, green is y, and 128 is still."},
    "grid": {"type": "flow_grid",
             "description": "Rows of vertex colours, read like a flow map, from corner to corner of the map."},
    "y_up": {"type": "flow_switch", "default": false,
             "description": "In map and grid, more green means up rather than down."},
    "sources": {"type": "flow_points",
                "description": "Points where water enters. One at the map's edge means the whole opening there."},
    "sinks": {"type": "flow_points",
              "description": "Points where water leaves. One at the map's edge means the whole opening there."},
    "strokes": {"type": "flow_strokes",
                "description": "Brush strokes, painted in order over the rest; alone, over still water."},
    "found": {"type": "flow_switch", "default": false,
              "description": "Paints strokes that stand alone over the current that tarn finds, not over still water."}
  }
}*/

// With one current, a pair shares the patterns that it carries. Land has none, so the stronger wins.
vec2 flow_of_pair(Water water) {
    water.cell = pair_cell(water, 0.0);
    vec2 one = current_at(water);
    water.cell = pair_cell(water, 1.0);
    vec2 other = current_at(water);
    return dot(one, one) < dot(other, other) ? other : one;
}

void flow_warp(inout Water water) {
    vec2 current = current_at(water);
#ifdef WITH_dashes
    if (ART_PIXEL > 0.0)
        current = flow_of_pair(water);
#endif
    water.flow += current * flow_speed;
}
