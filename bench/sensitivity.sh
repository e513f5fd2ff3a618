# shellcheck shell=bash disable=SC2154
# The part of bench/run that classifies programs on a loopback link that is really shaped. It needs a
# network namespace of its own, and so root.

# classify NAME PROGRAM...: the program's ranks share one core and the load's another, so that the two
# meet only on the link.
classify() {
    local name=$1 launcher='mpirun.openmpi -n 2 --mca mpi_yield_when_idle 1 --mca btl self,tcp --mca btl_tcp_if_include lo --bind-to none'
    shift
    # shellcheck disable=SC2086
    unshare --net sh -c 'ip link set lo up && tc qdisc add dev lo root tbf rate 1gbit burst 128kb latency 20ms && exec "$@"' - \
        taskset -c 0 weft sense --name "$name" -o "$name" --repeats "${REPEATS:-4}" --latencies 200us --bandwidths 25MB/s \
        --loads 100% --load-launcher "taskset -c 1 $launcher" -- $launcher "$@" >output 2>&1 ||
        { cat output >&2; exit 1; }
}

sensitivity() {
    sed 's/^run.*/run 40/' /usr/share/lammps/examples/melt/in.melt >in.melt
    sed 's/^[0-9]* *Ns$/80 Ns/; s/^[0-9]* *Ps$/1 Ps/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
    REPEATS=${REPEATS:-10} classify darts "$build/examples/network/darts" 100
    classify norms "$build/examples/network/norms" 5
    classify transpose "$build/examples/network/transpose" 5
    classify LAMMPS lmp -in in.melt -log none
    classify NetPIPE NPopenmpi -n 10 -p 0 -u 65536
    REPEATS=${REPEATS:-3} classify hpcc hpcc
    weft sense --show darts norms transpose LAMMPS NetPIPE hpcc --export "$build/sensitivity.png" --export "$build/sensitivity.csv"
}
