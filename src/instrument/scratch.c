#include "config.h"

#include "instrument/scratch.h"

#include "instrument/attendant.h"
#include "instrument/farewell.h"
#include "instrument/options.h"
#include "instrument/recorder.h"
#include "journal/folder.h"
#include "journal/spool.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    /* It doubles, so that a job that fails at once loses little. */
    FIRST_INTERVAL_NS = 125000000,
    DRAIN_INTERVAL_NS = 2000000000,
    /* It must come back sooner than that, to see whether the program has ended. */
    MAX_WAIT_NS = 1000000000,
    FOLDER_MODE = 0700,
};

static struct {
    WeftJournalWriter *journal;
    pid_t process;
    bool lacks_chosen;
} scratch;

static bool
is_on_network(const char *path)
{
    static const uint32_t kinds[] = {
        0x00006969,             /* NFS */
        0x0BD00BD0,             /* Lustre */
        0x47504653,             /* GPFS */
        0x19830326,             /* BeeGFS */
        0xAAD7AAEA,             /* PanFS */
        0x18031977,             /* WekaFS */
        0x20030528,             /* OrangeFS */
        0x00C36400,             /* CephFS */
        0x5346414F,             /* AFS, twice */
        0x6B414653, 0xFF534D42, /* SMB, twice */
        0xFE534D42, 0x01021997, /* 9P */
        0x01161970,             /* GFS2 */
        0x7461636F,             /* OCFS2 */
        0x65735546,             /* FUSE, as for DAOS, GlusterFS and SSHFS */
    };
    struct statfs disk;

    for (size_t i = statfs(path, &disk) == 0 ? sizeof kinds / sizeof *kinds : 0; i-- > 0;) {
        if ((uint32_t)disk.f_type == kinds[i])
            return true;
    }
    return false;
}

/* A job's own folder may be there only on the node that has made it. */
static void
make_folders(const char *folder)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s", folder);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, FOLDER_MODE);
    }
    mkdir(path, FOLDER_MODE);
}

/* Returns 0 or an errno. */
static int
open_in(const char *folder, WeftJournalWriter *journal, const WeftJournalHeader *header)
{
    char absolute[PATH_MAX];
    char path[PATH_MAX];
    const char *name = strrchr(journal->path, '/') + 1;

    if (!folder || !realpath(folder, absolute))
        return ENOENT;
    if (is_on_network(absolute))
        return EREMOTE;
    if (snprintf(path, sizeof path, "%s/weft-%.*s.spool", absolute,
                 (int)(strlen(name) - strlen(WEFT_JOURNAL_SUFFIX)), name) >= PATH_MAX)
        return ENAMETOOLONG;
    return weft_journal_writer_open(journal, header, path);
}

static int
open_spooled(WeftJournalWriter *journal, const WeftJournalHeader *header)
{
    const char *const folders[] = {getenv("SLURM_TMPDIR"), getenv("TMPDIR"), "/tmp", "/dev/shm"};
    int error = ENOENT;

    if (weft_options.scratch) {
        make_folders(weft_options.scratch);
        error = open_in(weft_options.scratch, journal, header);
        scratch.lacks_chosen = error != 0;
    }
    for (size_t i = 0; i < sizeof folders / sizeof *folders && error; i++)
        error = open_in(folders[i], journal, header);
    return error;
}

bool
weft_scratch_open_journal(WeftJournalWriter *journal, const WeftJournalHeader *header)
{
    const bool is_spooled = weft_options.scratch || is_on_network(weft_recorder_get_folder());
    const int error = is_spooled ? open_spooled(journal, header)
                                 : weft_journal_writer_open(journal, header, NULL);

    if (error)
        weft_recorder_give_up(is_spooled ? WEFT_NOTE_NO_SCRATCH : WEFT_NOTE_NO_JOURNAL,
                              strerror(error));
    return error == 0;
}

static WeftNanoseconds
drain_in_time(WeftNanoseconds now)
{
    static WeftNanoseconds due;
    static WeftNanoseconds interval = FIRST_INTERVAL_NS;
    WeftJournalWriter *journal = scratch.journal;
    const bool has_backlog =
        weft_spool_await_backlog(journal->spool, due < now + MAX_WAIT_NS ? due : now + MAX_WAIT_NS);

    /* The parts of a packed journal make sense only together. */
    if (weft_now() >= due || (has_backlog && journal->header->packing)) {
        due = weft_now() + interval;
        interval = 2 * interval < DRAIN_INTERVAL_NS ? 2 * interval : DRAIN_INTERVAL_NS;
        weft_spool_drain(journal->spool);
    } else if (has_backlog) {
        weft_spool_relieve(journal->spool);
    }
    return 0;
}

void
weft_scratch_start(WeftJournalWriter *journal)
{
    if (!journal->spool)
        return;
    scratch.journal = journal;
    scratch.process = getpid();
    if (scratch.lacks_chosen)
        weft_recorder_note_omission(WEFT_OMISSION_SCRATCH, weft_options.scratch);
    weft_farewell_start();
    if (!weft_attendant_start("weft-drain", drain_in_time))
        weft_recorder_stop(WEFT_STOP_NO_MEMORY);
}

static void
run(void (*work)(WeftSpool *spool))
{
    const int program_errno = errno;
    WeftSpoolHold hold;
    int cancel_state;

    if (!scratch.journal || getpid() != scratch.process)
        return;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    weft_spool_hold(scratch.journal->spool, &hold, false);
    work(scratch.journal->spool);
    weft_spool_let_go(&hold);
    pthread_setcancelstate(cancel_state, NULL);
    errno = program_errno;
}

void
weft_scratch_drain(void)
{
    run(weft_spool_drain);
}

void
weft_scratch_finish(void)
{
    run(weft_spool_finish);
}

void
weft_scratch_disown(void)
{
    if (scratch.journal)
        weft_spool_disown(scratch.journal->spool);
    scratch.journal = NULL;
}
