/*{
  "description": "What the water reflects overhead.",
  "scene": true,
  "air": "backdrop",
  "stages": {"raise": 98, "paint": 30},
  "state": {"cloud_paint": "vec4", "shifts": "vec2", "rows": "float", "trip": "vec2",
            "puffs": "vec4", "pan": "vec2", "push": "vec2"},
  "parameters": {
    "color": {"type": "color", "default": "auto",
              "description": "The clear sky; auto leaves the water its own colour, and is blue in a backdrop."},
    "cloud_color": {"type": "color", "default": "auto",
                    "description": "The clouds; auto is a pale shade of the water."},
    "clouds": {"type": "number", "default": 0.38, "range": [0, 1],
               "description": "How much of the sky is cloud."},
    "size": {"type": "number", "default": 110, "range": [8, 1024], "unit": "pixels",
             "description": "The width of a cloud."},
    "speed": {"type": "number", "default": 15, "range": [0, 120], "unit": "pixels a second",
              "description": "How fast the clouds drift. In a short loop they form upwind and melt downwind."},
    "direction": {"type": "number", "default": 0, "range": [-360, 360], "unit": "degrees",
                  "description": "Which way they drift: 0 is right and 90 is down."},
    "parallax": {"type": "number", "default": 0, "range": [0, 1],
                 "description": "How much it follows a camera that pans: at 0 it stays with the map."},
    "steps": {"type": "integer", "default": 2, "range": [0, 16],
              "description": "The number of shades in a cloud; 0 is smooth."},
    "backdrop": {"type": "boolean", "default": false,
                 "description": "Also paints the sky behind whatever the map leaves transparent."},
    "image": {"type": "image",
              "description": "A picture of the sky to use instead, repeated as needed."}
  }
}*/

// The squares of the banks' grid to a cloud's width.
const vec2 SKY_BANKS = vec2(0.68, 1.6);

// The clouds' puffs lie on a lattice that moves on by whole cells in a loop, so they never fade or
// turn back. Gives its cells to a pixel, and how many it has moved.
vec4 sky_lattice(vec2 velocity) {
    vec2 usual = vec2(3.7, 4.2) / sky_size, trip = abs(velocity) * loop_seconds;
    vec2 cells = max(floor(trip * usual + 0.5), step(max(trip.yx, 0.001), trip));
    vec2 fitted = min(cells / max(trip, 0.001), 3.0 * usual);
    return vec4(tiled(mix(usual, fitted, sign(cells)), 1.0),
                fract(sign(velocity) * cells * (loop_time / loop_seconds)));
}

void sky_prepare(inout State state) {
    float whiteness = sky_color.a < 0.0 ? 0.4 * state.base_color.g : 1.0;
    state.sky_cloud_paint = color_or(sky_cloud_color, pale_water(state.base_color, 0.3, whiteness));
    if (sky_backdrop)
        state.sky_cloud_paint = color_or(sky_cloud_color, vec3(1.0));
    vec2 velocity = heading(sky_direction) * sky_speed;
    // A row of banks travels across for one loop, growing and then shrinking. Down the map, the rows
    // repeat instead. Where the loop is too short for either, the banks rest.
    vec2 trip = velocity * loop_seconds * tiled(SKY_BANKS / sky_size, 1.0);
    float rows = abs(trip.y) < 2.5 ? 0.0 : floor(trip.y + 0.5), now = turn(loop_seconds);
    float repeat = abs(rows);
#ifdef TILEABLE
    repeat = spot(vec2(0.0), SKY_BANKS / sky_size).squares.y;
    rows = floor(trip.y / repeat + 0.5) * repeat;
#endif
    state.sky_shifts = vec2(0.0, rows * now);
    state.sky_rows = repeat;
    // The squares across, and the time.
    state.sky_trip = vec2(abs(trip.x) < 0.5 ? 0.0 : trip.x, now);
    state.sky_puffs = sky_lattice(velocity);
    state.sky_pan = camera * sky_parallax;
    state.sky_push = vec2(0.0); // raise finds it for each pixel, and paint reads it
    if (sky_image_given) {
        // A picture cannot fade into itself unseen. It drifts by whole repeats, or else rests.
        vec2 size = vec2(textureSize(sky_image, 0));
        state.sky_shifts = floor(velocity * loop_seconds / size + 0.5) * size * now;
    }
}

// Each square of a grid has a bank: a dome on a flat base, upside down. Gives how far inside it a
// place is, up to 1, and how far that is from the base.
vec2 sky_bank(State state, vec2 at) {
    Spot place = spot(at, SKY_BANKS / sky_size);
    place.at.y -= state.sky_shifts.y;
    place.at.y -= state.sky_rows * floor(place.at.y / max(state.sky_rows, 1.0));
    vec2 row = floor(place.at.y) * vec2(0.618, 0.414); // staggers its place and its age
    float age = fract(state.sky_trip.y + row.y + 0.3);
    place.at.x += row.x - state.sky_trip.x * age;
    vec2 chance = random(place, 11u);
    float size = min((sky_clouds > 0.0 ? sky_clouds * 1.8 : -1.0) + 0.6 * chance.x, 1.0);
    vec2 away = fract(place.at) - vec2(0.5, 0.24) - chance.y * (0.38 - 0.38 * size);
    size = max(size * clamp(7.0 * age * (1.0 - age), float(state.sky_trip.x == 0.0), 1.0), 0.001);
    away *= vec2(2.5, 1.66) * (1.0 / size);
    vec2 dome = vec2(away.x + 0.45 * chance.y * away.y, max(away.y, -4.0 * away.y));
    return vec2((1.0 - dot(dome, dome)) * (0.4 + 0.6 * size) - step(size, 0.01), away.y);
}

// From 0 in the clear to 1 in a cloud's lit top. Round puffs roll through the banks.
float sky_cloud(State state, vec2 at) {
    vec2 bank = sky_bank(state, at);
    vec2 cell = at * state.sky_puffs.xy - state.sky_puffs.zw;
    vec2 large = fract(cell) - 0.5, small = fract(cell + vec2(0.5, 0.42)) - 0.5;
    // Puffs that had to shrink to fit the loop stand out less.
    float depth = min(12.0 / (sky_size * max(state.sky_puffs.x, state.sky_puffs.y)), 2.9);
    float puff = depth * (0.07 - min(dot(large, large), dot(small, small) + 0.02));
    float lit = clamp(0.3 + bank.y * 2.5 + puff, 0.5, 1.0);
    // First the banks grow, and then a veil fills the gaps.
    return max(clamp((bank.x + puff) * 12.0, 0.0, 1.0) * lit, sky_clouds * 3.0 - 2.0);
}

// The sky as water shows it, upside down.
vec4 sky_at(State state, vec2 at, vec4 clear) {
    return sky_image_given ? image_at(sky_image, at - state.sky_shifts.xy)
                           : mix(clear, state.sky_cloud_paint, in_steps(sky_cloud(state, at), sky_steps));
}

// The sky upright behind a place on the map. It pales toward the bottom.
vec4 sky_behind(State state, vec2 at) {
    vec4 clear = color_or(sky_color, vec3(0.42, 0.7, 0.96));
    float haze = in_steps(clamp(at.y / map_size.y, 0.0, 1.0), 4.0 * sky_steps);
    clear.rgb = mix(clear.rgb, state.sky_cloud_paint.rgb, 0.55 * haze);
#ifdef WITH_light
    if (light_time == 1) // a sunset
        clear.rgb = mix(clear.rgb, mix(vec3(0.55, 0.42, 0.9), vec3(1.0, 0.7, 0.45), min(1.8 * haze, 1.0)), 0.75);
#endif
    at -= state.sky_pan;
    return sky_at(state, vec2(at.x, sky_image_given ? at.y : -at.y), clear);
}

// Rings are left out, since they differ within a pair and its clouds would be worked out twice.
void sky_raise(inout State state, inout Water water) {
    state.sky_push = vec2(water.slope.x * 7.0, water.height * 2.0) * (sky_image_given ? 1.0 : 0.6);
}

void sky_paint(State state, inout Water water) {
#ifdef AIR
    water.sky = sky_behind(state, water.plane);
    cover_with(water, water.sky.rgb, water.sky.a);
#else
    vec2 at = water.plane + water.shift + state.sky_push;
#ifdef FIELD_pools
    if (sky_backdrop) {
        // It is mirrored straight down, as the scenery is.
        vec2 push = at - water.plane;
        water.sky = sky_behind(state, vec2(water.position.x, pool_mirrored_y(water)) + push * vec2(1.0, -1.0));
        return;
    }
#endif
    water.sky = sky_at(state, at - state.sky_pan, color_or(sky_color, water.color));
#endif
}
