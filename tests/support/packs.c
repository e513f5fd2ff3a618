#include "config.h"

#include "support/packs.h"

static void
write_tables(const char *trace, const char *name)
{
    /* Which receive a send pairs with is told by the columns before the times. */
    static const char *const tables[][2] = {
        {"calls", "cut -d, -f1-4 | grep -v 'TRACE BUFFER FLUSH'"},
        {"messages", "cut -d, -f1-5 | sort"},
        {"collectives", "cut -d, -f1-5 | sort"},
        {"io", "cut -d, -f1-5 | sort"},
    };

    weft_test_do(": >%s", name);
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++)
        weft_test_do("weft dump '%s' --table %s >table && <table %s >>%s", trace, tables[i][0],
                     tables[i][1], name);
}

void
weft_test_assert_same_but_times(const char *one, const char *other)
{
    write_tables(one, "one.csv");
    write_tables(other, "other.csv");

    g_autofree char *difference = weft_test_dup_output("diff one.csv other.csv | head");
    g_assert_cmpstr(difference, ==, "");
}

void
weft_test_assert_packs(const char *trace)
{
    weft_test_do(
        "weft pack '%s' -o exact.weftpack --timing exact && weft pack '%s' -o summary.weftpack && "
        "weft unpack -f exact.weftpack -o exact && weft unpack -f summary.weftpack -o summary",
        trace, trace);
    weft_test_do(
        "same() { weft dump \"$1\" --table calls >one && weft dump \"$2\" --table calls >other && "
        "cmp one other; } && same '%s' exact.weftpack && same summary.weftpack summary",
        trace);
    weft_test_assert_same_but_times(trace, "summary.weftpack");
}

void
weft_test_assert_round_trips(const char *anchor)
{
    weft_test_assert_packs(anchor);

    /* Some producers declare wrong numbers of events. */
    g_autofree char *difference = weft_test_dup_output(
        "print() { otf2-print -G \"$1\" | sed 's/# Events: [0-9]*//'; otf2-print \"$1\"; } && "
        "print '%s' >one 2>/dev/null && print exact/traces.otf2 >other 2>/dev/null && diff one "
        "other | head",
        anchor);
    g_assert_cmpstr(difference, ==, "");
}
