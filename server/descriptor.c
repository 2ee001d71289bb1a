#include "server/descriptor.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int system_check(struct scope *scope, int result, const char *action) {
    if (result < 0)
        fail(scope, ERROR_INTERNAL, "Cannot %s: %s.", action, strerror(errno));
    return result;
}

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

int descriptor_own(struct scope *scope, int descriptor, const char *action) {
    system_check(scope, descriptor, action);
    scope_defer(scope, close_descriptor, scope_copy(scope, &descriptor, sizeof descriptor));
    return descriptor;
}

int descriptor_write(int descriptor, const struct bytes *pieces, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t done = 0; done < pieces[i].size;) {
            ssize_t written = write(descriptor, pieces[i].data + done, pieces[i].size - done);
            if (written >= 0)
                done += (size_t)written;
            else if (errno != EINTR)
                return -1;
        }
    return 0;
}

int memory_file_create(struct scope *scope, const char *name) {
    return descriptor_own(scope, memfd_create(name, MFD_CLOEXEC), "create a file in memory");
}

void memory_file_add(struct scope *scope, int file, const struct bytes *pieces, size_t count) {
    system_check(scope, descriptor_write(file, pieces, count), "grow a file in memory");
}

static void unmap(void *object) {
    const struct bytes *mapping = object;
    munmap((void *)mapping->data, mapping->size);
}

struct bytes memory_file_map(struct scope *scope, int file) {
    struct stat status;
    system_check(scope, fstat(file, &status), "measure a file in memory");
    size_t size = (size_t)status.st_size;
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    system_check(scope, data == MAP_FAILED ? -1 : 0, "map a file in memory");
    struct bytes mapping = {data, size};
    scope_defer(scope, unmap, scope_copy(scope, &mapping, sizeof mapping));
    scope_charge(scope, size);
    return mapping;
}
