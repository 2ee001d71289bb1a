#include "server/pool/channel.h"

#include <errno.h>
#include <string.h>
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
        *file = -1;
        packet.msg_control = &attachment;
        packet.msg_controllen = sizeof attachment;
    }
    ssize_t received = TEMP_FAILURE_RETRY(recvmsg(channel, &packet, MSG_CMSG_CLOEXEC));
    if (received != (ssize_t)size)
        return received < 0 && errno == ECONNRESET ? CHANNEL_CLOSED_UNREAD : CHANNEL_CLOSED;
    if (file && attachment.header.cmsg_len == CMSG_LEN(sizeof *file))
        memcpy(file, CMSG_DATA(&attachment.header), sizeof *file);
    return CHANNEL_MESSAGE;
}
