# shellcheck shell=bash disable=SC2154,SC2034
# The part of bench/run that is about `weft record --summary`.

# Prints the bytes of the journal that a run of that many pairs leaves, and of its heap.
footprint() {
    rm -rf kept
    mkdir -p kept/journals
    WEFT_PACK=totals WEFT_JOURNALS=$PWD/kept/journals WEFT_OWNER=a mpirun.openmpi -n 1 \
        env LD_PRELOAD="$build/.libs/libweft-recorder.so" ./self "$1" >output
    echo "$(cat kept/journals/*.journal | wc -c) $(awk '{ print $4 }' output)"
}

# cost_of_totals KIND ARGUMENTS
cost_of_totals() {
    local pairs=$2 plain plain_whole full full_whole ours ours_whole
    read -r plain plain_whole full full_whole ours ours_whole < <(
        for _ in 1 2 3 4 5; do
            self 'mpirun.openmpi -n 1'
            self 'weft record -o trace -- mpirun.openmpi -n 1'
            self 'weft record --summary -o trace -- mpirun.openmpi -n 1'
            echo
        done | least
    )
    report "Added per $1 call, --summary / without" "($ours - $plain) / ($full - $plain)" '<= 1.5' \
        "$ours ns and $full ns, against $plain ns"
    report 'The same for the whole command' "($ours_whole - $plain_whole) / ($full_whole - $plain_whole)" \
        '<= 1' "$ours_whole s and $full_whole s, against $plain_whole s"
}

totals() {
    local full ours short short_heap long long_heap
    mpicc.openmpi -O2 -g -o self "$sources/self.c"
    cost_of_totals blocking 3000000
    cost_of_totals non-blocking '1500000 requests'

    read -r short short_heap < <(footprint 100000)
    read -r long long_heap < <(footprint 5000000)
    report 'Journal after 10 M calls / after 200,000' "$long / $short" '= 1' "$long and $short bytes"
    report 'The same for the heap' "$long_heap / $short_heap" '= 1' "$long_heap and $short_heap bytes"

    mpicc.openmpi -O2 -g -o stencil "$sources/stencil.c"
    record full 16 './stencil 1000'
    seconds 'weft record -f --summary -o trace -- mpirun.openmpi -n 16 ./stencil 1000' >/dev/null
    ours=$(weft info trace --json | awk -F '[ ,]+' '$2 == "\"trace_bytes\"" { print $4 }')
    full=$(cat full/traces/*.evt | wc -c)
    report 'The size that it tells of a trace, % off' "100 * ($ours / $full - 1)" '± 2' \
        "$full bytes; the totals take $(wc -c <trace/traces.weftpack)"
}
