# shellcheck shell=bash disable=SC2154
# The part of bench/run that studies collection through a tree. docs/collection.md has the method.

study_figure() {
    awk -v key="$1" '$1 == key { print $2 }' study
}

collection() {
    local one two
    collect "$build/collection.png" >study
    cp study "$build/collection.txt"
    report 'Collection: worst error of the model, %' "100 * $(study_figure model_error)" '<= 20'
    report 'The same for the simulator' "100 * $(study_figure simulator_error)" '<= 20'
    report 'The default fan-out / the best, at its worst size' "$(study_figure default_regret)" 'none' \
        "default $(study_figure default_fan_out), best $(study_figure best_fan_out)"
    report 'Ranks that two levels collect in a second' "$(study_figure two_level_second)" 'none' \
        "$(study_figure two_level_minute) in a minute"

    mpicc.openmpi -O2 -g -o self "$sources/self.c"
    mkdir -p killed/journals
    seconds "WEFT_JOURNALS=$PWD/killed/journals WEFT_OWNER=a mpirun.openmpi -n 4 env \
        LD_PRELOAD=$build/.libs/libweft-recorder.so ./self 4000000" >/dev/null
    read -r one two < <(for _ in 1 2 3; do
        rm -rf one two && cp -r killed one && cp -r killed two
        echo "$(seconds 'taskset -c 0 weft recover one') $(seconds 'mpirun.openmpi -n 2 weft recover two')"
    done | least)
    report 'Recovering 32 M calls: one process / two ranks' "$one / $two" 'none' "$one s / $two s"
    rm -r killed one two
}
