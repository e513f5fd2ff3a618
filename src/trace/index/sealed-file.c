#include "config.h"

#include "trace/index/sealed-file.h"

#include "trace/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MAGIC "WeftIdx\n"
#define GOLDEN_RATIO G_GUINT64_CONSTANT(0x9E3779B97F4A7C15)

enum {
    /* Raise it with any change to what is stored, or to how that is worked out. */
    FORMAT = 3,
    FILE_MODE = 0666,
    /* The file is written in aligned pieces of this size, which lets the kernel use large pages. */
    BUFFER_BYTES = 2 << 20,
    SMALL_FILE_BYTES = 16 << 20,
    WRITE_BACK_BYTES = 64 << 20,
    /* A seal lies in the past, so that even a write in the same second breaks it. */
    SEAL_AGE_S = 2,
};

typedef struct {
    char magic[8];
    guint64 format; /* It reads as another with the other byte order. */
    WeftIndexId id;
    guint64 size;
    guint64 checksum; /* of all after the header */
    gint64 sealed_s;
    guint64 spare[2];
} Header;

G_STATIC_ASSERT(sizeof(Header) == WEFT_SEALED_HEADER_BYTES);

struct WeftSealedWriter {
    char *path;
    int descriptor;
    gboolean is_nameless;
    int error_number;
    Header header; /* Its size is what is in the file already. */
    guint64 written_back;
    guint8 *buffer;
    gsize n_buffered;
};

/* Each word is weighted by its place, so the sum can be made in any pieces. Every step is one to
 * one, so no change to a single word escapes it. */
static guint64
sum_up(const guint8 *bytes, gsize size, guint64 offset)
{
    guint64 weight = (offset + 1) * GOLDEN_RATIO;
    guint64 sum = 0;

    for (gsize at = 0; at < size; at += sizeof sum, weight += sizeof sum * GOLDEN_RATIO) {
        guint64 word;

        memcpy(&word, bytes + at, sizeof word);
        word *= weight;
        sum += word ^ word >> 32;
    }
    return sum;
}

WeftSealedWriter *
weft_sealed_writer_new(const char *path, WeftIndexId id)
{
    WeftSealedWriter *writer = g_new(WeftSealedWriter, 1);
    g_autofree char *folder = g_path_get_dirname(path);

    *writer = (WeftSealedWriter){g_strdup(path), weft_files_open_nameless(folder),
                                 .header = {MAGIC, FORMAT, id}, .buffer = g_malloc(BUFFER_BYTES)};
    writer->is_nameless = writer->descriptor >= 0;
    if (!writer->is_nameless)
        writer->descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
    writer->error_number = writer->descriptor < 0 ? errno : 0;
    weft_sealed_writer_add(writer, &(Header){0}, sizeof(Header));
    return writer;
}

void
weft_sealed_writer_free(WeftSealedWriter *writer)
{
    if (writer->descriptor >= 0)
        close(writer->descriptor);
    g_free(writer->buffer);
    g_free(writer->path);
    g_free(writer);
}

guint64
weft_sealed_writer_get_offset(const WeftSealedWriter *writer)
{
    return writer->header.size + writer->n_buffered;
}

int
weft_sealed_writer_get_descriptor(const WeftSealedWriter *writer)
{
    return writer->descriptor;
}

static void
write_at(WeftSealedWriter *writer, gconstpointer bytes, gsize size, guint64 offset)
{
    for (gsize done = 0; done < size && writer->error_number == 0;) {
        const gssize count = pwrite(writer->descriptor, (const guint8 *)bytes + done, size - done,
                                    (off_t)(offset + done));

        if (count >= 0)
            done += (gsize)count;
        else if (errno != EINTR)
            writer->error_number = errno;
    }
}

int
weft_sealed_writer_flush(WeftSealedWriter *writer)
{
    Header *header = &writer->header;

    header->checksum += sum_up(writer->buffer, writer->n_buffered, header->size);
    write_at(writer, writer->buffer, writer->n_buffered, header->size);
    header->size += writer->n_buffered;
    writer->n_buffered = 0;
    /* The disk works meanwhile, and little is left to wait for at the end. */
    if (header->size - writer->written_back >= WRITE_BACK_BYTES && writer->error_number == 0) {
        const guint64 end = header->size - header->size % BUFFER_BYTES;

        sync_file_range(writer->descriptor, (off_t)writer->written_back,
                        (off_t)(end - writer->written_back), SYNC_FILE_RANGE_WRITE);
        writer->written_back = end;
    }
    return writer->error_number;
}

void
weft_sealed_writer_add(WeftSealedWriter *writer, gconstpointer bytes, gsize size)
{
    for (gsize done = 0; done < size;) {
        const gsize room = BUFFER_BYTES - weft_sealed_writer_get_offset(writer) % BUFFER_BYTES;
        const gsize count = MIN(size - done, room);

        memcpy(writer->buffer + writer->n_buffered, (const guint8 *)bytes + done, count);
        memset(writer->buffer + writer->n_buffered + count, 0, weft_sealed_pad(count) - count);
        writer->n_buffered += weft_sealed_pad(count);
        done += count;
        if (weft_sealed_pad(count) == room)
            weft_sealed_writer_flush(writer);
    }
}

/* Without the right to, the checksum is only worked out each time. */
static void
set_seal(int descriptor, const Header *header)
{
    futimens(descriptor, (struct timespec[]){{0, UTIME_OMIT}, {(time_t)header->sealed_s, 0}});
}

int
weft_sealed_writer_seal(WeftSealedWriter *writer)
{
    weft_sealed_writer_flush(writer);
    /* Some file systems count in even seconds. */
    writer->header.sealed_s = (time(NULL) - SEAL_AGE_S) & ~(gint64)1;
    write_at(writer, &writer->header, sizeof writer->header, 0);
    if (writer->error_number != 0)
        return writer->error_number;
    /* The seal must not outlast the data in a power cut. Other hosts need the data too. */
    if ((writer->header.size > SMALL_FILE_BYTES || !writer->is_nameless) &&
        fdatasync(writer->descriptor) != 0)
        return errno;
    set_seal(writer->descriptor, &writer->header);
    return writer->is_nameless ? weft_files_give_name(writer->descriptor, writer->path) : 0;
}

static WeftIndexState
check(int descriptor, WeftIndexId *id, gboolean checks_all, GMappedFile **result)
{
    struct stat status;
    Header header;

    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
        pread(descriptor, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.magic, MAGIC, sizeof header.magic) != 0)
        return WEFT_INDEX_DAMAGED;
    if (header.format != FORMAT)
        return WEFT_INDEX_OF_OTHER_VERSION;
    if (header.size != (guint64)status.st_size || header.size % WEFT_SEALED_ALIGNMENT != 0 ||
        header.id == 0 || (*id != 0 && header.id != *id))
        return WEFT_INDEX_DAMAGED;

    const gboolean is_sealed = status.st_mtim.tv_sec == header.sealed_s && !status.st_mtim.tv_nsec;
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(descriptor, FALSE, NULL);
    if (!file || ((checks_all || !is_sealed || header.size <= SMALL_FILE_BYTES) &&
                  sum_up((const guint8 *)g_mapped_file_get_contents(file) + sizeof header,
                         header.size - sizeof header, sizeof header) != header.checksum))
        return WEFT_INDEX_DAMAGED;
    if (!is_sealed)
        set_seal(descriptor, &header);
    *id = header.id;
    *result = g_steal_pointer(&file);
    return WEFT_INDEX_FRESH;
}

WeftIndexState
weft_sealed_file_open(const char *path, WeftIndexId *id, gboolean checks_all, GMappedFile **file)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (descriptor < 0)
        return WEFT_INDEX_ABSENT;

    const WeftIndexState state = check(descriptor, id, checks_all, file);
    close(descriptor);
    return state;
}
