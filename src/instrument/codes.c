#include "config.h"

#include "instrument/codes.h"

#include "base/hash.h"
#include "instrument/function-filter.h"
#include "instrument/modules.h"

#include <errno.h>
#include <stdlib.h>

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

enum {
    TABLE_BITS = 16,
    N_SLOTS = 1 << TABLE_BITS,
    /* Functions leave room for constructs, and those for the ones without an address. */
    MAX_WITH_FUNCTIONS = N_SLOTS / 8 * 6,
    MAX_WITH_CONSTRUCTS = N_SLOTS / 8 * 7,
    CONSTRUCT_BITS = 5,
};

_Static_assert(WEFT_N_CONSTRUCTS < 1 << CONSTRUCT_BITS, "a key has room for each, and is never 0");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static WeftCode table[N_SLOTS];
static atomic_uint n_taken;

static uintptr_t
make_key(WeftConstruct construct, uintptr_t address)
{
    return address << CONSTRUCT_BITS | (construct + 1);
}

/* That with the key, or the empty one where it belongs. */
static inline WeftCode *
probe(uintptr_t key)
{
    for (uint64_t slot = key * GOLDEN_RATIO >> (64 - TABLE_BITS);; slot = (slot + 1) % N_SLOTS) {
        const uintptr_t found = atomic_load_explicit(&table[slot].key, memory_order_acquire);

        if (found == key || found == 0)
            return &table[slot];
    }
}

static WeftLocalCode
define(WeftConstruct construct, uintptr_t marked)
{
    const uintptr_t address = marked & ~weft_code_of_entry(0);
    WeftModule *module = calloc(1, sizeof *module);
    WeftLocalCode id = 0;

    if (module && address)
        weft_modules_find(address, module);
    if (module &&
        (construct != WEFT_CONSTRUCT_FUNCTION || weft_function_filter_passes(module, address))) {
        const WeftSiteRecord record = {
            {.type = WEFT_RECORD_DEFINE_CODE,
             .small = (uint16_t)(construct | (marked != address ? WEFT_CODE_IS_ENTRY : 0))},
            address - module->bias,
            weft_hash_file_stamp(module->path)};

        id = weft_recorder_define(&record.head, sizeof record, module->path,
                                  strlen(module->path) + 1) +
             1;
    }
    free(module);
    return id;
}

static __attribute__((noinline)) WeftCode *
add(WeftThread *thread, WeftConstruct construct, uintptr_t address)
{
    static WeftCode left_out;

    if (construct == WEFT_CONSTRUCT_FUNCTION && n_taken >= MAX_WITH_FUNCTIONS) {
        if (!atomic_exchange(&left_out.is_muted, true))
            weft_recorder_define_text(WEFT_RECORD_OMISSION, 0, 0, WEFT_OMISSION_FUNCTIONS);
        return &left_out;
    }

    const int program_errno = errno;
    const WeftNanoseconds start = weft_now();
    pthread_mutex_lock(&lock);
    address = n_taken < MAX_WITH_CONSTRUCTS ? address : 0;

    WeftCode *code = probe(make_key(construct, address));
    if (code->key == 0) {
        code->id = define(construct, address);
        code->key = make_key(construct, address);
        n_taken++;
    }
    pthread_mutex_unlock(&lock);
    weft_stream_writer_note_stall(&thread->stream, start);
    errno = program_errno;
    return code;
}

WeftCode *
weft_codes_find(WeftThread *thread, WeftConstruct construct, uintptr_t address)
{
    const uintptr_t key = make_key(construct, address);
    WeftCode *code = probe(key);

    return __builtin_expect(atomic_load_explicit(&code->key, memory_order_acquire) == key, 1)
               ? code
               : add(thread, construct, address);
}
