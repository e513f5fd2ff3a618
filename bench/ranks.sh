# shellcheck shell=bash
# The part of bench/run on many ranks.

ranks() {
    local few many view median slow worst held command
    large
    generate ranks-4096 4096 20000000
    read -r few many < <(best_of 7 'weft export large --size 1920x1080 -o few.png' \
        'weft export ranks-4096 --size 1920x1080 -o many.png')
    report '20 M events opened and drawn: 4,096 ranks / 64' "$many / $few" '<= 2' "$many s / $few s"
    rm -r ranks-4096

    generate ranks-10000 10000 2000000 --outlier 5432 --split
    generate ranks-100000 100000 20000000 --outlier 54321 --split
    many=$(best_of 2 '(ulimit -n 256 && weft export ranks-100000 --size 1920x1080 -o many.png)')
    report '100,000 ranks opened and drawn with 256 files, s' "$many" 'opens'
    weft report ranks-100000 >output
    grep -q 'Rank 54321 (on node n424) spends' output || { echo 'The report misses the outlier.' >&2; exit 1; }

    read -r median slow worst < <(for _ in 1 2; do frames ranks-100000; done | least)
    report 'Timeline of 100,000 ranks, zooming time, median ms' "$median" '<= 33' "99th percentile $slow ms"
    read -r median slow worst < <(for _ in 1 2; do frames ranks-100000 rows; done | least)
    report 'The same, zooming and scrolling rows' "$median" '<= 33' "99th percentile $slow ms, worst $worst ms"
    for view in animation topology; do
        read -r median slow worst < <(animation ranks-100000 $view)
        report "A frame of the $view there, median ms" "$median" '<= 33' "99th percentile $slow ms"
    done
    held=$(hold_main_loop ranks-100000)
    report 'Longest that an action holds the main loop there, ms' "$held" 'none'

    for command in info report 'dump --table messages' predict export 'export --view '{animation,topology,communicators,matrix,profile,pattern}; do
        [[ $command != export* ]] || command+=' -o many.png'
        read -r few many < <(best_of 2 "weft $command ranks-10000" "weft $command ranks-100000")
        report "100,000 ranks / 10,000: ${command% -o *}" "$many / $few" '<= 12' "$many s / $few s"
    done
    rm -r ranks-10000 ranks-100000
}
