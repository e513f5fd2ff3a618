/* For -finstrument-functions. It touches a known number of fresh pages, and leaves by a long jump.
 */
#define _DEFAULT_SOURCE

#include <setjmp.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <weft.h>

enum {
    PAGES = 500,
    TINY_CALLS = 30000,
    NAPS = 7,
};

static jmp_buf exit_point;
static volatile int sink;

static __attribute__((noinline)) void
tiny(void)
{
    sink++;
}

static __attribute__((noinline)) void
solve_row(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static __attribute__((noinline)) void
solve(void)
{
    weft_phase_begin("rows");
    for (int i = 0; i < NAPS; i++)
        solve_row();
    weft_phase_end();
}

static __attribute__((noinline)) void
touch(char *memory, long page)
{
    for (long i = 0; i < PAGES; i++)
        memory[i * page] = 1;
}

static __attribute__((noinline)) void
dive(int depth)
{
    if (depth == 0)
        longjmp(exit_point, 1);
    dive(depth - 1);
}

static __attribute__((noinline)) void
jump(void)
{
    if (!setjmp(exit_point))
        dive(3);
}

int
main(void)
{
    const long page = sysconf(_SC_PAGESIZE);
    char *memory = mmap(NULL, (size_t)(PAGES * page), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    madvise(memory, (size_t)(PAGES * page), MADV_NOHUGEPAGE);
    jump();
    touch(memory, page);
    solve();
    for (int i = 0; i < TINY_CALLS; i++)
        tiny();
    return 0;
}
