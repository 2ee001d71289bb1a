/*{
  "description": "Covers a molten liquid with plates of dark crust, whose cracks glow.",
  "stages": {"paint": 52},
  "fields": ["ripples"],
  "state": {"frequency": "vec2", "pace": "vec4", "turn": "float", "rock": "vec4", "open": "float"},
  "parameters": {
    "amount": {"type": "number", "default": 0.5, "range": [0, 1],
               "description": "How much of the surface has cooled."},
    "size": {"type": "number", "default": 19, "range": [4, 256], "unit": "pixels",
             "description": "The width of a plate."},
    "heave": {"type": "number", "default": 1, "range": [0, 4], "unit": "pixels",
              "description": "How far the plates shift."},
    "color": {"type": "color", "default": "auto",
              "description": "The crust; auto is almost black, with a little of the liquid's colour."}
  }
}*/

void crust_prepare(inout State state) {
    state.crust_frequency = vec2(1.0, 1.35) / crust_size;
    state.crust_pace = pace(4.0);
    state.crust_turn = turn(3.0);
    state.crust_open = 1.0;
    state.crust_rock = color_or(crust_color, vec3(0.13, 0.1, 0.13) + 0.11 * state.base_color);
}

// Of the Voronoi cell at a place: the distance to its edge in cells, how much that edge faces
// down, and two numbers of its own.
vec4 crust_plate(Spot place, uint key) {
    // The corners of a square are enough, since the sites stay near them.
    vec2 part = place.at - floor(place.at);
    vec4 first = vec4(0.0, 0.0, 9.0, 0.0), second = first;
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        uint bits = square_bits(place, corner, key + 400u);
        vec2 own = signed_pair(bits ^ (bits >> 15u)) * TO_UNIT, off = vec2(corner) + 0.3 * own - part;
        vec4 site = vec4(off, dot(off, off), fract(own.x * 91.0));
        second = site.z < first.z ? first : site.z < second.z ? site : second;
        first = site.z < first.z ? site : first;
    }
    vec2 across = second.xy - first.xy;
    float scale = inversesqrt(dot(across, across));
    // Cutting off what is far from the site rounds the corners.
    float edge = min(0.5 * (second.z - first.z) * scale, 0.68 - sqrt(first.z));
    return vec4(edge, across.y * scale, first.w, fract(first.w * 17.0));
}

vec4 crust_near(State state, Water water, vec2 at) {
#ifdef WITH_flow
    // Plates melt away in one copy as they form in the other.
    Drift copies = drift(state.crust_pace, stagger(water.position));
    vec4 one = crust_plate(spot(at - water.flow * copies.age.x, state.crust_frequency), copies.key.x);
    vec4 other = crust_plate(spot(at - water.flow * copies.age.y, state.crust_frequency), copies.key.y);
    vec2 melted = 0.6 * smoothstep(0.8, 0.4, copies.weight);
    one.x -= melted.x;
    other.x -= melted.y;
    return one.x > other.x ? one : other;
#else
    return crust_plate(spot(at, state.crust_frequency), 0u);
#endif
}

void crust_paint(inout State state, inout Water water) {
    vec2 broad = noise(spot(water.plane, state.crust_frequency * 0.31), 401u);
    float phase = state.crust_turn + 0.6 * broad.y;
    vec2 bend = crust_heave * vec2(sine(phase), 0.6 * sine(phase + 0.25));
#ifndef WITH_flow
    // Bending the grid hides its rows, but would stretch plates that are carried through it.
    bend += 0.55 * crust_size * broad.yx;
#endif
    vec2 at = water.plane + bend * max(ART_PIXEL, 1.0);
    vec4 plate = crust_near(state, water, at);

    // The crust lies in rafts, and is broken up beside the shore and round sprites.
    float cool = 3.6 * crust_amount - 1.8 + 1.5 * broad.x;
    state.crust_open = clamp(0.2 - 4.0 * cool, 0.0, 1.0); // for blisters
    float thin = 0.3 - cool - 0.9 * (plate.z - 0.5);
    float room = min(water.shore, ripples_room(water, 9.0) - 1.0);
#ifdef WITH_waterline
    // From the side, the hottest part is under the surface.
    Pool pool = pool_at(water);
    room = min(room, pool.falls ? 0.0 : 0.5 * (water.plane.y - pool.corner.y) / max(ART_PIXEL, 1.0));
#endif
    float gap = 0.5 + max(max(0.25 * thin, thin - 0.33), 0.0) * crust_size;
    gap += 0.9 * max(7.5 - room, 0.0);
    float inside = min(plate.x * crust_size - gap, room - 3.0);

    // The melt is hottest where it wells up, along the seams, and dulls beside a plate.
    float heat = 0.42 * water.height + 0.2 * sine(phase + 0.25) + 0.2 - 0.25 * clamp(cool + 0.6, -0.6, 1.6);
    heat += 0.4 * (1.0 - smoothstep(0.0, 3.5, plate.x * crust_size)) - 0.12 + 0.12 * max(5.0 - room, 0.0);
    float level = heat > 0.88 ? 1.0 : heat > 0.42 ? 0.4 : heat > -0.15 ? 0.0 : -0.4;
    vec3 melt = heated(state.base_color, inside > -1.3 && gap > 1.8 ? -0.4 : level);
    water.color = melt;
    if (inside > 0.0) {
        vec3 rock = state.crust_rock.rgb * (inside < 2.6 && plate.y < -0.3 ? 1.65 : plate.w > 0.5 ? 1.0 : 1.25);
        bool ember = inside < (plate.y > 0.3 ? 1.5 : 0.8);
        water.color = mix(melt, ember ? heated(state.base_color, -1.0) : rock, state.crust_rock.a);
    }
}
