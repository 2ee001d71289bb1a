#include "api/export/tiled_layer.h"

#include "api/maps/tiled/tileset.h"

enum {
    CHUNK_SIDE = 16
};

/* How a map spells the new parts. A `comma` parts the items of a list. */
static const struct syntax {
    const char *comma, *frame, *tile, *tileset, *cells, *chunk, *chunks, *id, *layer;
} xml =
    {
        "",
        "\n    <frame tileid=\"{{id}}\" duration=\"{{duration}}\"/>",
        "\n  <tile id=\"{{id}}\">\n   <animation>{{frames}}\n   </animation>\n  </tile>",
        "<tileset firstgid=\"{{first}}\" name=\"tarn water\" tilewidth=\"{{tile_width}}\" "
        "tileheight=\"{{tile_height}}\" tilecount=\"{{count}}\" columns=\"{{columns}}\">\n"
        "  <image source={{image}} width=\"{{width}}\" height=\"{{height}}\"/>{{tiles}}\n "
        "</tileset>",
        "{{cells}}",
        "\n   <chunk x=\"{{x}}\" y=\"{{y}}\" width=\"16\" height=\"16\">{{cells}}</chunk>",
        "{{chunks}}\n  ",
        " id=\"{{id}}\"",
        "<layer{{id}} name=\"tarn water\" width=\"{{width}}\" height=\"{{height}}\">\n"
        "  <data encoding=\"csv\">{{data}}</data>\n </layer>",
},
  json = {
      ",",
      "{\"tileid\":{{id}}, \"duration\":{{duration}}}",
      "\n  {\"id\":{{id}}, \"animation\":[{{frames}}]}",
      "{\"firstgid\":{{first}}, \"name\":\"tarn water\", \"tilewidth\":{{tile_width}}, "
      "\"tileheight\":{{tile_height}}, \"tilecount\":{{count}}, \"columns\":{{columns}}, "
      "\"margin\":0, \"spacing\":0, \"image\":{{image}}, \"imagewidth\":{{width}}, "
      "\"imageheight\":{{height}}, \"tiles\":[{{tiles}}]}",
      "\"data\":[{{cells}}]",
      "\n  {\"x\":{{x}}, \"y\":{{y}}, \"width\":16, \"height\":16, \"data\":[{{cells}}]}",
      "\"startx\":{{x}}, \"starty\":{{y}}, \"chunks\":[{{chunks}}]",
      "\"id\":{{id}}, ",
      "{ {{id}}\"name\":\"tarn water\", \"type\":\"tilelayer\", \"x\":0, \"y\":0, "
      "\"width\":{{width}}, \"height\":{{height}}, \"opacity\":1, \"visible\":true, {{data}}}",
};

struct writer {
    struct scope *scope;
    const struct syntax *syntax;
    const struct map *map;
    const struct baked_water *baked;
    int first_gid;
};

#define FILL(part, ...)                                                                            \
    template_fill(writer->scope, writer->syntax->part, (struct blank[]){__VA_ARGS__, {0}})
#define NUMBER(value) scope_format(writer->scope, "%d", value)

static void add_item(const struct writer *writer, struct text *list, const char *item) {
    text_add(list, "%s%s", list->size ? writer->syntax->comma : "", item);
}

static const char *write_tileset(const struct writer *writer, const char *image) {
    const struct baked_water *baked = writer->baked;
    const struct map *map = writer->map;
    struct text tiles = {.scope = writer->scope};
    for (int id = 0; id < baked->tile_count * baked->frame_count; id += baked->frame_count) {
        struct text frames = {.scope = writer->scope};
        for (int i = 0; i < baked->frame_count; i++)
            add_item(
                writer, &frames,
                FILL(frame, {"id", NUMBER(id + i)}, {"duration", NUMBER(baked->milliseconds[i])}));
        add_item(writer, &tiles, FILL(tile, {"id", NUMBER(id)}, {"frames", text_string(&frames)}));
    }
    int columns = baked->sheet->width / map->tile_width;
    return FILL(tileset, {"first", NUMBER(writer->first_gid)},
                {"tile_width", NUMBER(map->tile_width)}, {"tile_height", NUMBER(map->tile_height)},
                {"count", NUMBER(baked->sheet->height / map->tile_height * columns)},
                {"columns", NUMBER(columns)}, {"image", image},
                {"width", NUMBER(baked->sheet->width)}, {"height", NUMBER(baked->sheet->height)},
                {"tiles", text_string(&tiles)});
}

/* NULL if they are all empty. */
static const char *write_cells(const struct writer *writer, struct rect part) {
    const struct rect all = writer->map->tiled->cells;
    struct text text = {.scope = writer->scope};
    bool any = false;
    rect_each (x, y, part) {
        int tile = rect_holds(all, x, y) ? writer->baked->tiles[rect_index(all, x, y)] : 0;
        any |= tile != 0;
        text_add(&text, "%s%s%d", text.size ? "," : "", x == part.x ? "\n" : "",
                 tile ? writer->first_gid + (tile - 1) * writer->baked->frame_count : 0);
    }
    text_add(&text, "\n");
    return any ? text_string(&text) : NULL;
}

static const char *write_data(const struct writer *writer) {
    const struct rect all = writer->map->tiled->cells;
    if (!writer->map->tiled->reader.grid.infinite)
        return FILL(cells, {"cells", write_cells(writer, all)});
    struct text chunks = {.scope = writer->scope};
    for (int y = all.y; y < all.y + all.height; y += CHUNK_SIDE)
        for (int x = all.x; x < all.x + all.width; x += CHUNK_SIDE) {
            const char *cells = write_cells(writer, (struct rect){x, y, CHUNK_SIDE, CHUNK_SIDE});
            if (cells)
                add_item(writer, &chunks,
                         FILL(chunk, {"x", NUMBER(x)}, {"y", NUMBER(y)}, {"cells", cells}));
        }
    return FILL(chunks, {"x", NUMBER(all.x)}, {"y", NUMBER(all.y)},
                {"chunks", text_string(&chunks)});
}

static const char *write_layer(const struct writer *writer, struct edited_file *edited) {
    const struct tiled_source *tiled = writer->map->tiled;
    int id = tiled_length(tiled->root, "nextlayerid", 0, 0); /* older maps have no ids */
    if (id)
        edit_attribute(edited, tiled->root, "nextlayerid",
                       edited->json.at ? NUMBER(id + 1) : edit_quote(edited, NUMBER(id + 1)));
    return FILL(layer, {"id", id ? FILL(id, {"id", NUMBER(id)}) : ""},
                {"width", NUMBER(tiled->cells.width)}, {"height", NUMBER(tiled->cells.height)},
                {"data", write_data(writer)});
}

/* Appends to one of a JSON map's lists, which it may lack. */
static void append(struct edited_file *edited, const char *key, const char *item) {
    struct scope *scope = edited->root->scope;
    struct json_view list = view_key(edited->json, key);
    if (!list.at) {
        edit_insert(edited, edited->json.at + 1, scope_format(scope, "\"%s\":[%s],", key, item));
        return;
    }
    struct bytes old = view_inner(list);
    edit_insert(edited, old.data + old.size,
                scope_format(scope, "%s\n %s", view_first(list).at ? "," : "", item));
}

void water_layer_add(struct edited_file *edited, const struct map *map,
                     const struct baked_water *baked, const char *image) {
    const struct tiled_source *tiled = map->tiled;
    struct scope *scope = tiled->root->scope;
    const struct writer writer = {scope, edited->json.at ? &json : &xml, map, baked,
                                  (int)tilesets_end(&tiled->reader.tilesets)};
    const char *tileset = write_tileset(&writer, edit_quote(edited, image));
    const char *layer = write_layer(&writer, edited);
    const struct node *const *layers = tiled->layers.items;
    const size_t below = baked->layers_below;
    if (edited->json.at) {
        append(edited, "tilesets", tileset);
        if (below < tiled->layers.count)
            edit_insert(edited, layers[below]->source.data, scope_format(scope, "%s,\n ", layer));
        else
            append(edited, "layers", layer);
    } else if (below) {
        const struct bytes under = layers[below - 1]->source;
        edit_insert(edited, layers[0]->source.data, scope_format(scope, "%s\n ", tileset));
        edit_insert(edited, under.data + under.size, scope_format(scope, "\n %s", layer));
    } else {
        edit_insert(edited, layers[0]->source.data,
                    scope_format(scope, "%s\n %s\n ", tileset, layer));
    }
}
