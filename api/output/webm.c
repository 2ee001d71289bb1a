/* VP9 at fixed quantisers. One picture is kept, and only its spans are converted again. */
#include "api/output/formats.h"

#include "api/output/matroska.h"
#include "api/output/yuv.h"

#include <vpx/vp8cx.h>
#include <vpx/vpx_encoder.h>

enum {
    THREADS = 4, /* not the cores' number, so that the bytes cannot depend on it */
    TILE_COLUMNS_LOG2 = 2,
    SPEED = 9,          /* the fastest; on water, 5 saves 1% */
    NO_LOOP_FILTER = 2, /* it blurs pixel art, and the land a little more in each frame */
    COARSEST = 63,
    KEY_FRAME_EVERY = 300,
    ALIGNMENT = 16,
    LONGEST_SIDE = 16384,
};

struct webm {
    struct scope *scope;
    const struct sequence *sequence;
    vpx_codec_enc_cfg_t config;
    vpx_codec_ctx_t codec;
    vpx_image_t picture;
    VECTOR(struct video_packet) packets;
    size_t size;
    struct pieces pieces;
    bool failed;
};

static void destroy(void *state) {
    struct webm *webm = state;
    vpx_codec_destroy(&webm->codec);
    vpx_img_free(&webm->picture);
}

static bool open_codec(struct webm *webm, unsigned width, unsigned height) {
    vpx_codec_enc_cfg_t *config = &webm->config;
    if (vpx_codec_enc_config_default(vpx_codec_vp9_cx(), config, 0))
        return false;
    config->g_w = width;
    config->g_h = height;
    config->g_threads = THREADS;
    config->g_timebase = (vpx_rational_t){1, 30}; /* at a fixed quantiser, time decides nothing */
    config->g_lag_in_frames = 0;
    config->kf_min_dist = config->kf_max_dist = KEY_FRAME_EVERY;
    config->rc_end_usage = VPX_CBR; /* the quantisers decide, but this mode has more shortcuts */
    vpx_codec_ctx_t *codec = &webm->codec;
    return !(vpx_codec_enc_init(codec, vpx_codec_vp9_cx(), config, 0) ||
             vpx_codec_control(codec, VP8E_SET_CPUUSED, SPEED) ||
             vpx_codec_control(codec, VP9E_SET_DISABLE_LOOPFILTER, NO_LOOP_FILTER) ||
             vpx_codec_control(codec, VP9E_SET_TUNE_CONTENT, VP9E_CONTENT_SCREEN) ||
             vpx_codec_control(codec, VP9E_SET_TILE_COLUMNS, TILE_COLUMNS_LOG2) ||
             vpx_codec_control(codec, VP9E_SET_ROW_MT, 1) ||
             vpx_codec_control(codec, VP9E_SET_COLOR_SPACE, VPX_CS_SMPTE_170));
}

static void *begin(struct scope *scope, const struct sequence *sequence) {
    struct webm *webm = NEW(scope, struct webm, 1);
    *webm = (struct webm){scope, sequence};
    scope_defer(scope, destroy, webm);
    unsigned width = (unsigned)(sequence->width * sequence->zoom),
             height = (unsigned)(sequence->height * sequence->zoom);
    webm->failed = !vpx_img_alloc(&webm->picture, VPX_IMG_FMT_I420, width, height, ALIGNMENT) ||
                   !open_codec(webm, width, height);
    return webm;
}

/*
 * Key frames carry the land, so they are the finest. Of the rest every second is finer, and the
 * next one gains from it. It is never 0, which is another, lossless mode.
 */
static unsigned quantizer(int quality, int index) {
    int percent = index % KEY_FRAME_EVERY == 0 ? 20 : index % 2 == 0 ? 70 : 100;
    return (unsigned)(1 + divide_up((100 - quality) * (COARSEST - 1), 99) * percent / 100);
}

static bool encode_frame(struct webm *webm, const pixel *frame, int index) {
    yuv_update(&webm->picture, webm->sequence, frame, index == 0);
    webm->config.rc_min_quantizer = webm->config.rc_max_quantizer =
        quantizer(webm->sequence->quality, index);
    if (vpx_codec_enc_config_set(&webm->codec, &webm->config) ||
        vpx_codec_encode(&webm->codec, &webm->picture, index, 1, 0, VPX_DL_REALTIME))
        return false;
    vpx_codec_iter_t iterator = NULL;
    for (const vpx_codec_cx_pkt_t *out; (out = vpx_codec_get_cx_data(&webm->codec, &iterator));) {
        size_t size = out->data.frame.sz;
        vector_push(webm->scope, &webm->packets,
                    {scope_copy(webm->scope, out->data.frame.buf, size), size,
                     out->data.frame.flags & VPX_FRAME_IS_KEY});
        webm->size += size;
    }
    return webm->packets.count == (size_t)index + 1;
}

static size_t add(void *state, struct frame_batch batch) {
    struct webm *webm = state;
    for (int i = 0; i < batch.count && !webm->failed; i++)
        webm->failed = !encode_frame(webm, batch.frames[i], batch.first + i);
    return webm->size;
}

/* The packets are not copied a second time. */
static void add_piece(void *state, const void *data, size_t size) {
    struct webm *webm = state;
    bool is_packet = webm->packets.count && data == webm->packets.items->data;
    webm->packets.items += is_packet;
    webm->packets.count -= is_packet;
    vector_push(webm->scope, &webm->pieces,
                {is_packet ? data : scope_copy(webm->scope, data, size), size});
}

static struct pieces finish(void *state) {
    struct webm *webm = state;
    if (webm->failed)
        fail(webm->scope, ERROR_INTERNAL, "The WebM could not be written: %s.",
             vpx_codec_error(&webm->codec));
    matroska_write(&(struct video_track){(int)webm->picture.d_w, (int)webm->picture.d_h,
                                         webm->sequence->fps, webm->packets.items,
                                         webm->packets.count},
                   add_piece, webm);
    return webm->pieces;
}

static void check(struct scope *scope, const struct sequence *sequence) {
    sequence_check_sides(scope, sequence, "WebM", LONGEST_SIDE);
}

const struct encoder webm_encoder = {"video/webm", INDEXING_NEVER, begin, add, finish, check};
