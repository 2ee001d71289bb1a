/*{
  "description": "Rolls a swell across the water, on which floating sprites bob.",
  "stages": {"warp": 50},
  "parameters": {
    "height": {"type": "number", "default": 2, "range": [0, 24], "unit": "pixels",
               "description": "How far the surface rises and falls: its choppiness."},
    "length": {"type": "number", "default": 110, "range": [8, 1024], "unit": "pixels",
               "description": "From one crest to the next."},
    "period": {"type": "number", "default": 2, "range": [0.2, 30], "unit": "seconds",
               "description": "The time between crests. To fit the loop at the same speed, length and period change together."},
    "direction": {"type": "number", "default": 45, "range": [-360, 360], "unit": "degrees",
                  "description": "Which way they roll: 0 is right and 90 is down."}
  }
}*/

// Cycles a pixel along x and y, the phase and the height. Sprites bob by the same sum in C.
steady vec4 waves_swell;

void waves_prepare() {
    float fit = loop_seconds / cycles_of(waves_period) / waves_period;
    waves_swell = vec4(tiled(heading(waves_direction) / (waves_length * fit), 0.0), turn(waves_period),
                       waves_height * min(fit, 1.0));
}

void waves_warp(inout Water water) {
    float rise = sine(dot(water.position, waves_swell.xy) - waves_swell.z) * waves_swell.w;
    water.plane.y += rise;
    water.height += rise * 0.12;
}
