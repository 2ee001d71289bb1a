#include "api/files/bytes.h"
#include "api/files/clip_formats.h"

#include <gif_lib.h>

/* The rows of each pass. */
static const struct pass {
    int first, step;
} interlaced[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {0}}, in_order[] = {{0, 1}, {0}};

static void release(void *gif) {
    DGifCloseFile(gif, NULL);
}

static int on_read(GifFileType *gif, GifByteType *out, int wanted) {
    struct bytes *rest = gif->UserData;
    size_t size = (size_t)wanted < rest->size ? (size_t)wanted : rest->size;
    memcpy(out, rest->data, size);
    *rest = bytes_after(*rest, size);
    return (int)size;
}

static noreturn void fail_gif(const struct decoding *job, int code) {
    const char *cause = code == D_GIF_ERR_READ_FAILED ? "it is cut off" : GifErrorString(code);
    decoding_fail(job, cause ? cause : "its header is wrong");
}

static void check(const struct decoding *job, const GifFileType *gif, int verdict) {
    if (verdict == GIF_ERROR)
        fail_gif(job, gif->Error);
}

static GifFileType *open_gif(const struct decoding *job, struct bytes *rest) {
    int code = 0;
    GifFileType *gif = DGifOpen(rest, on_read, &code);
    if (!gif)
        fail_gif(job, code);
    scope_defer(job->scratch, release, gif);
    return gif;
}

/* Reads up to the next frame's pixels. False at the end of the file. */
static bool find_frame(const struct decoding *job, GifFileType *gif,
                       GraphicsControlBlock *control) {
    *control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
    while (true) {
        GifRecordType record = UNDEFINED_RECORD_TYPE;
        check(job, gif, DGifGetRecordType(gif, &record));
        if (record == IMAGE_DESC_RECORD_TYPE)
            break;
        if (record != EXTENSION_RECORD_TYPE)
            return false;
        int code = 0;
        GifByteType *block = NULL;
        check(job, gif, DGifGetExtension(gif, &code, &block));
        if (block && code == GRAPHICS_EXT_FUNC_CODE)
            DGifExtensionToGCB(block[0], block + 1, control);
        while (block)
            check(job, gif, DGifGetExtensionNext(gif, &block));
    }
    check(job, gif, DGifGetImageDesc(gif));
    return true;
}

static void read_palette(const GifFileType *gif, int transparent, pixel palette[256]) {
    const ColorMapObject *map = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
    for (int i = 0; i < 256; i++) {
        const GifColorType *color = map && i < map->ColorCount ? &map->Colors[i] : NULL;
        palette[i] = color ? rgba(color->Red, color->Green, color->Blue, 255) : rgba(i, i, i, 255);
    }
    if (transparent != NO_TRANSPARENT_COLOR)
        palette[transparent] = 0;
}

const struct image *gif_decode(const struct decoding *job) {
    struct bytes rest = job->file->bytes;
    GifFileType *gif = open_gif(job, &rest);
    GraphicsControlBlock control;
    if (!find_frame(job, gif, &control))
        decoding_fail(job, "it has no frame");
    pixel palette[256];
    read_palette(gif, control.TransparentColor, palette);

    struct rect frame = {gif->Image.Left, gif->Image.Top, gif->Image.Width, gif->Image.Height};
    if (rect_is_empty(frame))
        decoding_fail(job, "its first frame has no pixels");
    int width = max_int(gif->SWidth, frame.x + frame.width);
    int height = max_int(gif->SHeight, frame.y + frame.height);
    decoding_check_size(job, width, height);
    struct image *image = image_create(job->scope, width, height);
    GifPixelType *indices = NEW(job->scratch, GifPixelType, (size_t)frame.width);
    for (const struct pass *pass = gif->Image.Interlace ? interlaced : in_order; pass->step; pass++)
        for (int y = pass->first; y < frame.height; y += pass->step) {
            check(job, gif, DGifGetLine(gif, indices, frame.width));
            pixel *row = image_at(image, frame.x, frame.y + y);
            for (int x = 0; x < frame.width; x++)
                row[x] = palette[indices[x]];
        }
    return image;
}

/* A frame with the file's head before it is a GIF of its own. */
static const struct image *decode_frame(const struct decoding *job, const struct clip *clip,
                                        const struct patch *patch) {
    size_t size = clip->head.size + patch->data.size;
    uint8_t *data = scope_reserve(job->scratch, size, 1);
    memcpy(mempcpy(data, clip->head.data, clip->head.size), patch->data.data, patch->data.size);
    memset(data + GIF_STAMP_LEN, 0, 4); /* with no screen, the picture ends where the frame does */
    struct decoding alone = *job;
    alone.file = &(struct file){job->file->path, {data, size}};
    return gif_decode(&alone);
}

static void skip_pixels(const struct decoding *job, GifFileType *gif) {
    int code_size = 0;
    GifByteType *block = NULL;
    check(job, gif, DGifGetCode(gif, &code_size, &block));
    while (block)
        check(job, gif, DGifGetCodeNext(gif, &block));
}

void gif_list_frames(const struct decoding *job, struct clip *clip) {
    struct bytes rest = job->file->bytes;
    GifFileType *gif = open_gif(job, &rest);
    clip->head = (struct bytes){job->file->bytes.data, job->file->bytes.size - rest.size};
    clip->decode = decode_frame;
    struct rect canvas = {0, 0, gif->SWidth, gif->SHeight};
    GraphicsControlBlock control;
    for (struct bytes start = rest; find_frame(job, gif, &control); start = rest) {
        skip_pixels(job, gif);
        struct rect area = {gif->Image.Left, gif->Image.Top, gif->Image.Width, gif->Image.Height};
        canvas.width = max_int(canvas.width, area.x + area.width);
        canvas.height = max_int(canvas.height, area.y + area.height);
        enum disposal disposal = control.DisposalMode == DISPOSE_BACKGROUND ? DISPOSAL_CLEAR
                                 : control.DisposalMode == DISPOSE_PREVIOUS ? DISPOSAL_RESTORE
                                                                            : DISPOSAL_KEEP;
        clip_add(job, clip,
                 (struct patch){area,
                                control.DelayTime / 100.0,
                                true,
                                disposal,
                                {start.data, start.size - rest.size}});
    }
    clip->width = canvas.width;
    clip->height = canvas.height;
}
