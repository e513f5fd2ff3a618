# Fails for each include that goes against the layers of docs/architecture.md.
function allow(layer, others) {
    may[layer] = " " layer " " others " "
}

BEGIN {
    allow("base", "")
    allow("pack", "base")
    allow("journal", may["pack"])
    allow("instrument", may["journal"])
    allow("trace", may["journal"])
    allow("analysis", may["trace"])
    allow("layout", may["analysis"])
    allow("render", may["layout"])
    allow("command", may["analysis"])
    allow("bare", may["command"])
    allow("parallel", may["command"])
    allow("ui", may["render"] may["command"])
    allow("cli", may["render"] may["parallel"] may["instrument"])
}

/^#include "[a-z]+\// {
    split(FILENAME, own, "/")
    split($2, other, /["\/]/)
    if (!index(may[own[2]], " " other[2] " ")) {
        print FILENAME ":" FNR ": " own[2] " may not use " other[2]
        status = 1
    }
}

END {
    exit status
}
