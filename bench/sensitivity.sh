# shellcheck shell=bash disable=SC2154
# The part of bench/run that classifies programs on a loopback link that is really shaped. It needs a
# network namespace of its own, and so root.

# classify NAME PROGRAM...
classify() {
    local name=$1
    shift
    unshare --net sh -c 'ip link set lo up && tc qdisc add dev lo root tbf rate 1gbit burst 128kb latency 20ms && exec "$@"' - \
        weft sense --name "$name" -o "$name" --repeats "${REPEATS:-5}" --latencies 50us --bandwidths 25MB/s --loads 100% -- \
        mpirun.openmpi -n 2 --mca mpi_yield_when_idle 1 --mca btl self,tcp --mca btl_tcp_if_include lo "$@" >output 2>&1 ||
        { cat output >&2; exit 1; }
}

sensitivity() {
    sed 's/^run.*/run 100/' /usr/share/lammps/examples/melt/in.melt >in.melt
    sed 's/^[0-9]* *Ns$/200 Ns/; s/^[0-9]* *Ps$/1 Ps/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
    classify darts "$build/examples/network/darts"
    classify norms "$build/examples/network/norms" 10
    classify transpose "$build/examples/network/transpose" 10
    classify LAMMPS lmp -in in.melt -log none
    classify NetPIPE NPopenmpi -n 20 -p 0 -u 65536
    classify hpcc hpcc
    weft sense --show darts norms transpose LAMMPS NetPIPE hpcc --export "$build/sensitivity.png"
}
