#include "server/pool/channel.h"

#include "api/files/bytes.h"
#include "server/descriptor.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

union attachment {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
};

bool channel_send(int channel, const void *message, size_t size, int file) {
    struct iovec content = {(void *)message, size};
    struct msghdr packet = {.msg_iov = &content, .msg_iovlen = 1};
    union attachment attachment = {.space = {0}};
    if (file >= 0) {
        attachment.header = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(&attachment.header), &file, sizeof file);
        packet.msg_control = &attachment;
        packet.msg_controllen = sizeof attachment;
    }
    return TEMP_FAILURE_RETRY(sendmsg(channel, &packet, MSG_NOSIGNAL)) == (ssize_t)size;
}

enum channel_event channel_receive(int channel, void *message, size_t size, int *file) {
    struct iovec content = {message, size};
    struct msghdr packet = {.msg_iov = &content, .msg_iovlen = 1};
    union attachment attachment = {.space = {0}};
    if (file) {
        packet.msg_control = &attachment;
        packet.msg_controllen = sizeof attachment;
    }
    ssize_t received = TEMP_FAILURE_RETRY(recvmsg(channel, &packet, MSG_CMSG_CLOEXEC));
    if (file)
        *file = -1; /* only now, since it may lie in the message */
    if (received != (ssize_t)size)
        return received < 0 && errno == ECONNRESET ? CHANNEL_CLOSED_UNREAD : CHANNEL_CLOSED;
    if (file && attachment.header.cmsg_len == CMSG_LEN(sizeof *file))
        memcpy(file, CMSG_DATA(&attachment.header), sizeof *file);
    return CHANNEL_MESSAGE;
}

void field_write(struct scope *scope, int file, struct bytes field) {
    struct bytes pieces[] = {{(const uint8_t *)&field.size, sizeof field.size}, field, BYTES("\0")};
    memory_file_add(scope, file, pieces, COUNT(pieces));
}

struct bytes field_read(struct bytes *rest) {
    struct bytes field = {rest->data + sizeof field.size};
    memcpy(&field.size, rest->data, sizeof field.size);
    *rest = bytes_after(*rest, sizeof field.size + field.size + 1);
    return field;
}

const char *field_read_text(struct bytes *rest) {
    return (const char *)field_read(rest).data;
}

#define COPY_TEXT(array, text) snprintf(array, sizeof(array), "%s", (text) ? (text) : "")

int reply_fill(struct scope *scope, struct reply *reply, const struct result *result) {
    int file = memory_file_create(scope, "tarn-result");
    memory_file_add(scope, file, result->pieces.items, result->pieces.count);
    reply->size = pieces_size(result->pieces);
    COPY_TEXT(reply->media_type, result->media_type);
    COPY_TEXT(reply->water, result->water);
    COPY_TEXT(reply->reduced, result->reduced);
    COPY_TEXT(reply->guessed, result->guessed);
    COPY_TEXT(reply->level, result->level);
    reply->dry = result->dry;
    reply->times = result->times;
    return file;
}
