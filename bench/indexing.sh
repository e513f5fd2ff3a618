# shellcheck shell=bash disable=SC2154
# The parts of bench/run on traces that are larger than memory.

# heap COMMAND...: runs it under a limit of 4 GB on its heap, and prints its seconds and the most MB
# of that which it was seen to use.
heap() {
    local start=$EPOCHREALTIME process most=0 name size
    (ulimit -d 3906250 && exec "$@") >output 2>&1 &
    process=$!
    while kill -0 $process 2>/dev/null; do
        while read -r name size _; do
            [[ $name != RssAnon: ]] || ((size < most)) || most=$size
        done <"/proc/$process/status"
        sleep 0.05
    done 2>/dev/null
    wait $process || { cat output >&2; exit 1; }
    echo "$EPOCHREALTIME $start $most" | awk '{ print $1 - $2, $3 * 1.024 / 1000 }'
}

first_picture() {
    local ours theirs
    large
    read -r ours theirs < <(best_of 3 "weft export $1 --size 1920x1080 -o first.png" \
        'weft export large --size 1920x1080 -o first.png')
    report "First picture, $2 / 20 M without an index" "$ours / $theirs" '< 1' "$ours s / $theirs s"
}

# compare_ranks TRACE SIZE ROUNDS
compare_ranks() {
    local one two
    read -r one two < <(best_of "$3" "taskset -c 0 weft index $1 --force" \
        "mpirun.openmpi -n 2 weft index $1 --force --jobs 1")
    report "Indexing $2 events: one rank / two" "$one / $two" '>= 1.6' "$one s / $two s"
}

indexing() {
    generate longer 64 200000000
    compare_ranks longer '200 M' 5
    first_picture longer '200 M indexed'
    rm -r longer
    generate wide 100000 20000000
    seconds 'weft index wide --report' >/dev/null
    first_picture wide '100,000 ranks indexed'
    rm -r wide
}

# It needs 60 GB of disk. EVENTS names another number.
billion() {
    local ours theirs most median slow worst file
    generate billion 64 "${EVENTS:-1000000000}"
    sync
    theirs=$(seconds 'read-otf2 billion/traces.otf2')
    read -r ours most < <(heap weft index billion)
    report 'Indexing a billion events / libotf2 only reading' "$ours / $theirs" '< 1' \
        "$ours s / $theirs s; $(du -sh billion/traces billion/traces.weftindex | cut -f 1 | xargs)"
    report 'Its heap, MB' "$most" '<= 4000'
    compare_ranks billion 'a billion' 2
    first_picture billion 'a billion indexed'
    for file in billion/traces.weftindex/* large/traces/*; do dd if="$file" iflag=nocache count=0 status=none; done
    ours=$(seconds 'weft export billion --size 1920x1080 -o first.png')
    theirs=$(seconds 'weft export large --size 1920x1080 -o first.png')
    report 'The same, with neither in the cache' "$ours / $theirs" '< 1' "$ours s / $theirs s"
    read -r ours most < <(heap weft report billion)
    report 'The heap of its report, MB' "$most" '<= 4000' "$ours s, and $(seconds 'weft report billion') s the next time"
    first_picture billion 'with its waits'
    read -r median slow worst < <(for _ in 1 2 3; do frames billion; done | least)
    report '1920x1080 frame, median ms' "$median" '<= 16' "99th percentile $slow ms, worst $worst ms"
    rm -r billion
}

growth() {
    local command few many
    generate few 64 4000000
    generate many 64 40000000
    for command in 'info @' 'report @' 'dump @ --table messages' 'dump @ --table calls' 'export @ -o growth.png' \
        'export @ --view statistics -o growth.png' 'compare @ @' 'predict @' 'pack @ -o @.weftpack --force' \
        'unpack @.weftpack -o unpacked --force' 'index @ --force --report'; do
        read -r few many < <(best_of 3 "weft ${command//@/few} >/dev/null" "weft ${command//@/many} >/dev/null")
        report "Ten times the events: ${command//@/TRACE}" "$many / $few" '<= 12' "$many s / $few s"
    done
    rm -r few many unpacked
}
