# shellcheck shell=bash disable=SC2154
# Sampling, the newest events, and draining from a scratch folder.

sampling() {
    local round plain again ours low median high
    sed 's/^run.*/run 1000/' /usr/share/lammps/examples/melt/in.melt >in.melt
    for round in {1..23}; do
        ((round % 2)) || ours=$(lammps 'weft record -f -o trace --sample 100Hz -- mpirun.openmpi -n 2')
        ((round % 2 == 0)) || again=$(lammps 'mpirun.openmpi -n 2')
        plain=$(lammps 'mpirun.openmpi -n 2')
        ((round % 2 == 0)) || ours=$(lammps 'weft record -f -o trace --sample 100Hz -- mpirun.openmpi -n 2')
        ((round % 2)) || again=$(lammps 'mpirun.openmpi -n 2')
        echo "$plain $ours $again"
    done >pairs
    read -r low median high < <(quartiles 3 1)
    report 'LAMMPS with --sample 100Hz, % slower in its loop' "$median" '< 3' "quartiles $low and $high"
    read -r low median high < <(quartiles 5 1)
    report 'The same for a second plain run' "$median" '= 0' "quartiles $low and $high"

    mpicc.openmpi -O2 -o sampled "$sources/../tests/instrument/programs/sampled.c"
    weft record -f -o trace --sample 100Hz -- mpirun.openmpi -n 1 ./sampled 10 2>output
    weft export trace --view profile -o shares.csv
    report 'Sampled shares, points off the known ones at most' "$(awk -F, '
        BEGIN { known["heavy"] = 60; known["medium"] = 30; known["light"] = 10 }
        $1 in known { found[$1] = $4; all += $4 }
        END { for (name in known) { off = 100 * found[name] / all - known[name]; most = off * off > most ? off * off : most }
              print sqrt(most) }' shares.csv)" '<= 5'
}

# Prints the nanoseconds of a call.
cost_with() {
    rm -rf trace
    seconds "weft record --defer -o trace $1 -- mpirun.openmpi --bind-to none -n 1 ./self $2" >/dev/null
    awk '$1 == "call" { printf "%s ", $2 }' output
}

flight() {
    local way usual ring drained whole kept
    mpicc.openmpi -O2 -g -o self "$sources/self.c"
    for way in 21000000 '4500000 requests'; do
        read -r usual ring drained < <(for _ in 1 2 3 4 5; do
            cost_with '' "$way"
            du -sb trace >whole.size
            cost_with '--keep-last 64MB' "$way"
            du -sb trace >kept.size
            cost_with "--scratch $PWD/node" "$way"
            echo
        done | least)
        read -r whole _ <whole.size
        read -r kept _ <kept.size
        report "A call with --keep-last 64MB / usual: $way" "$ring / $usual" '<= 1.2' "$ring ns / $usual ns"
        report "A call with --scratch / usual: $way" "$drained / $usual" '<= 1.2' "$drained ns / $usual ns"
        report 'Its journals / 64MB' "$kept / 64e6" '<= 1' "of $whole bytes"
        cost_with '--keep-last 64MB' "$way" >/dev/null
        weft recover trace 2>output
        report 'Its trace / 64MB' "$(du -sb trace | cut -f 1) / 64e6" '<= 1'
    done
}
