# shellcheck shell=bash disable=SC2154
# The part of bench/run that holds `weft predict` against real runs.

# foreseen TRACE [OPTION...]: prints the recorded and the predicted seconds. Both are without MPI's
# start-up, which would flatter the prediction.
foreseen() {
    weft predict "$@" --json 2>/dev/null | tr -d ' ,"' | awk -F: '!($1 in value) { value[$1] = $2 }
        END { printf "%.9f %.9f\n", value["recorded_s"] - value["start_up_s"], value["predicted_s"] - value["start_up_s"] }'
}

# hold_against NAME TARGET OPTIONS-OF-PREDICT PLAIN-RECORDING SLOW-RECORDING: the recordings, to the
# folders plain and slow, take turns. Other work only adds time, so the least of each counts.
hold_against() {
    local plain predicted real
    read -r plain predicted real < <(for _ in 1 2 3 4 5; do
        seconds "$4" >/dev/null
        seconds "$5" >/dev/null
        # shellcheck disable=SC2086
        echo "$(foreseen plain $3) $(foreseen slow | cut -d ' ' -f 1)"
    done | least)
    report "$1, % too long" "100 * ($predicted / $real - 1)" "+- $2" \
        "$(printf '%.3f s predicted from %.3f s; %.3f s real' "$predicted" "$plain" "$real")"
    foreseen plain >>unchanged
}

# against_delay NAME PROGRAM MICROSECONDS [BANDWIDTH]
against_delay() {
    hold_against "$1 at +$3 us${4:+, $4}" 5 "--latency +$3us ${4:+--bandwidth $4}" \
        "weft record -f -o plain -- mpirun.openmpi -n 2 $2" \
        "weft record -f -o slow --add-latency $3us ${4:+--limit-bandwidth $4} -- mpirun.openmpi -n 2 $2"
}

# on_loopback FOLDER PROGRAM [RATE]: records over TCP, in a network namespace of its own.
on_loopback() {
    unshare --net --map-root-user sh -ec "
        ip link set lo up
        ${3:+tc qdisc add dev lo root tbf rate $3 burst 128kb latency 200ms}
        weft record -f -o $1 -- mpirun.openmpi --mca btl self,tcp --mca btl_tcp_if_include lo -n 2 $2"
}

prediction() {
    local program events took
    mpicc.openmpi -O2 -g -o exchange "$sources/exchange.c"
    sed 's/^run.*/run 300/' /usr/share/lammps/examples/melt/in.melt >in.melt
    : >unchanged
    against_delay Ping-pong './exchange ping-pong 5000 8 5' 20
    against_delay Stencil './exchange stencil 2000 2048 100' 100
    against_delay Stencil './exchange stencil 500 65536 400' 50 200MB/s
    against_delay Farm './exchange farm 1500 1024 100' 50
    against_delay LAMMPS 'lmp -in in.melt -log none' 200
    against_delay LAMMPS 'lmp -in in.melt -log none' 50 100MB/s

    if PATH=$PATH:/usr/sbin unshare --net --map-root-user tc qdisc add dev lo root tbf rate 1gbit burst 128kb latency 1s 2>/dev/null; then
        for program in 'ping-pong 40' 'stencil 20'; do
            PATH=$PATH:/usr/sbin hold_against "A ${program% *} of 1 MB under tc at 1 Gbit/s" 15 \
                '--bandwidth 1Gbit/s --shared-link' "on_loopback plain './exchange $program 1000000 1000'" \
                "on_loopback slow './exchange $program 1000000 1000' 1gbit"
        done
    else
        echo 'No link can be shaped here: that takes tc, and a network namespace.'
    fi

    large
    foreseen large >>unchanged
    report 'With no change asked, % off at worst' \
        "$(awk '{ off = 100 * ($2 / $1 - 1); if (off * off > worst * worst) worst = off } END { print worst + 0 }' unchanged)" '+- 1'
    events=$(read-otf2 large/traces.otf2)
    read -r took < <(best_of 5 'weft predict large --latency +20us')
    report 'Predicting, with loading and the curve, M events/s' "$events / $took / 1e6" '>= 10' "$took s"
}
