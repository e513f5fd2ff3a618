# shellcheck shell=bash disable=SC2154
# The parts of bench/run that are about packed runs.

# packed TRACE TIMING: prints the bytes.
packed() {
    weft pack "$1" -o packed --timing "$2" 2>/dev/null
    wc -c <packed
}

archive_bytes() { cat "$1"/traces.* "$1"/traces/*; }

count_calls() { weft dump "$1" --table regions | awk -F, 'NR > 1 { calls += $2 } END { print calls }'; }

record() { seconds "weft record -f -o $1 -- mpirun.openmpi -n $2 $3" >/dev/null; }

sizes() {
    local few many long ours theirs exact trace timing
    mpicc.openmpi -O2 -g -o stencil "$sources/stencil.c"
    record few 16 './stencil 1000'
    record many 64 './stencil 1000'
    record long 64 './stencil 10000'
    few=$(packed few summary) many=$(packed many summary) long=$(packed long summary)
    report 'The stencil on 64 ranks, summary timing, bytes' "$many" '<= 2000' "$(archive_bytes many | wc -c) bytes of OTF2"
    report 'Ten times the steps, % larger' "100 * ($long / $many - 1)" '<= 10' "$long bytes"
    report 'From 16 to 64 ranks, % larger' "100 * ($many / $few - 1)" '<= 25' "from $few bytes"
    seconds 'weft record -f --pack -o live -- mpirun.openmpi -n 64 ./stencil 1000' >/dev/null
    report 'The stencil on 64 ranks, packed as it runs, bytes' "$(wc -c <live/traces.weftpack)" '<= 2000'
    report 'Exact timing, bytes a call' "$(packed many exact) / $(count_calls many)" '<= 5'

    sed 's/^[0-9]* *Ns$/500 Ns/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
    record hpcc 4 hpcc
    record farm 4 "$build/examples/patterns/mandelbrot"
    for trace in hpcc farm; do
        ours=$(packed $trace exact) theirs=$(archive_bytes $trace | zstd -19 | wc -c)
        report "Exact timing / OTF2 under zstd -19: $trace" "$ours / $theirs" '< 1' \
            "$ours / $theirs bytes; $(packed $trace summary) with a summary"
    done

    large
    read -r ours exact theirs < <(best_of 5 'weft pack large -o packed' \
        'weft pack large -o packed --timing exact' 'read-otf2 large/traces.otf2')
    report 'Packing 20 M events / libotf2 only reading' "$ours / $theirs" '<= 3' "$ours s / $theirs s"
    report 'The same with exact timing' "$exact / $theirs" '<= 3' "$exact s / $theirs s"
    for timing in summary exact; do
        packed large $timing >/dev/null
        read -r ours theirs < <(best_of 3 'weft info packed' 'weft info large')
        report "Opening it with $timing timing / opening the OTF2" "$ours / $theirs" 'none' "$ours s / $theirs s"
    done
}

# Each run is compared with its own replay.
replay() {
    local timing low median high
    sed 's/^run.*/run 500/' /usr/share/lammps/examples/melt/in.melt >in.melt
    for _ in {1..11}; do
        record trace 2 'lmp -in in.melt -log none'
        for timing in summary exact; do
            packed trace $timing >/dev/null
            mpirun.openmpi -n 2 weft replay packed --json | tr -d ' ,' |
                awk -F: '$1 == "\"recorded_s\"" { a = $2 } $1 == "\"replayed_s\"" { b = $2 } END { printf "%s %s ", a, b }'
        done
        echo
    done >pairs
    read -r low median high < <(quartiles 2 1)
    report 'Replay of LAMMPS from a summary, % longer' "$median" '+- 5' "quartiles $low and $high"
    read -r low median high < <(quartiles 4 3)
    report 'The same from exact times' "$median" '+- 5' "quartiles $low and $high"
}

# own_seconds PREFIX PROGRAM: those that it tells itself, or else those of its process.
own_seconds() {
    seconds "$1 mpirun.openmpi -n 2 bash -c 'TIMEFORMAT=\"process %R\"; time $2'" >/dev/null
    awk '$1 == "seconds" { own = $2 } $1 == "process" && $2 > whole { whole = $2 } END { print own ? own : whole }' output
}

# The share of the ranks' samples that lie in the recorder, in percent.
recorder_share() {
    # shellcheck disable=SC2086
    perf record -q -F 10000 -o profile weft record -f $1 -o profiled -- mpirun.openmpi -n 2 $2 >output 2>&1 || return 0
    perf report -i profile --sort comm,dso -n --stdio 2>/dev/null |
        awk -v name="$(basename "${2%% *}")" '$3 == name { all += $2; own += ($4 ~ /weft/) * $2 } END { printf "%.2f", 100 * own / all }'
}

# The four ways take turns at going first.
measure_io() {
    local round way low median high
    local -a ways=('' '' 'weft record -f -o full --' 'weft record -f --pack -o live --') times
    local -a names=('' 'a second plain run' recorded packed) options=('' '' '' --pack)
    for round in {1..23}; do
        for way in 0 1 2 3; do
            times[(way + round) % 4]=$(own_seconds "${ways[(way + round) % 4]}" "$2")
        done
        echo "${times[@]}"
    done >pairs
    report "$1, plain, seconds" "$(cut -d ' ' -f 1 pairs | sort -g | sed -n 12p)" 'none' \
        "$(archive_bytes full | wc -c) bytes of OTF2, $(wc -c <live/traces.weftpack) packed"
    for way in 1 2 3; do
        read -r low median high < <(quartiles $((way + 1)) 1)
        report "  % slower: ${names[way]}" "$median" "$( ((way > 1)) && echo '< 2' || echo '= 0')" \
            "quartiles $low and $high$( ((way == 1)) || echo "; $(recorder_share "${options[way]}" "$2")% of the samples")"
    done
}

io() {
    awk 'BEGIN {
        print "netcdf grid { dimensions: y = 512; x = 512; variables:"
        for (i = 0; i < 200; i++) print "float v" i "(y, x); v" i ":_FillValue = " i ".f;"
        print "data:"
        for (i = 0; i < 200; i++) print "v" i " = " i ";"
        print "}"
    }' >grid.cdl
    seconds 'ncmpigen -v 5 -o one.nc grid.cdl && cp one.nc other.nc' >/dev/null
    measure_io pi "$build/examples/io/pi 500"
    measure_io parallel-io "$build/examples/io/parallel-io"
    measure_io ncmpidiff 'ncmpidiff one.nc other.nc'
}
