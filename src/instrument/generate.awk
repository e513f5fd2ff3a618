# Turns mpi/functions.table into C. With -v output=list it prints a line of an X macro for each
# function; with -v output=wrappers, the body of each wrapper; with -v output=slowed, that of each
# function of the slower network, and the macro WEFT_SLOWED that lists those.

function widen(parameters) {
    gsub(/const int \*[a-z_]*counts/, "<&>", parameters)
    gsub(/<const int/, "<const MPI_Count", parameters)
    gsub(/const int \*[a-z_]*offsets/, "<&>", parameters)
    gsub(/<const int/, "<const MPI_Aint", parameters)
    gsub(/, int \*?([a-z_]*count|size|position)/, "<&>", parameters)
    gsub(/<, int/, "<, MPI_Count", parameters)
    gsub(/[<>]/, "", parameters)
    sub(/int unit/, "MPI_Aint unit", parameters)
    sub(/MPI_Aint \*extent/, "MPI_Count *extent", parameters)
    return parameters
}

function emit_both(name, parameters, after, is_newer) {
    emit(name, parameters, after, is_newer)
    if (is_large)
        emit(name "_c", widen(parameters), after, 1)
}

function finish(    twin_parameters) {
    if (name == "")
        return
    emit_both(name, parameters, after, 0)
    always = ""
    before = before_both
    if (twin != "") {
        twin_parameters = parameters
        sub(/, MPI_Status \*status$/, "", twin_parameters)
        emit_both(twin, twin_parameters ", MPI_Request *request",
            after "        weft_mpi_track_request(call, request);\n", is_twin_newer)
    }
    if (is_persistent) {
        role = "function"
        slow = ""
        before = "    call->is_preparing = true;\n" before
        emit_both(name "_init", parameters ", MPI_Info info, MPI_Request *request",
            "        weft_mpi_prepare_collective(call, request);\n", 1)
    }
    name = twin = before = before_both = after = always = slow = instead = ""
    is_large = is_persistent = is_twin_newer = 0
}

function emit_slowed(name, parameters, arguments,    real) {
    real = sprintf("((int (*)(%s))slow->next)(%s)", parameters, arguments)
    printf "static int\nslow_%s(%s)\n{\n    WeftSlowCall *slow = &(WeftSlowCall){weft_thread.slowed_next};\n\n", name, parameters
    if (name !~ /^(Init|Init_thread|Finalize)$/)
        printf "    if (!weft_link_is_open)\n        return %s;\n", real
    if (parameters ~ /MPI_Status \*status$/)
        print "    status = weft_slow_keep_status(slow, status);"
    if (parameters ~ /MPI_Request \*request$/)
        print "    slow->request = request;"
    printf "%s    return %s;\n}\n\n", slow, instead != "" ? instead : "weft_slow_end(slow, " real ")"
    slowed = slowed " X(" name ")"
}

function emit(name, parameters, after, is_newer,    count, parts, i, arguments, words) {
    count = parameters == "void" ? 0 : split(parameters, parts, /, */)
    count -= parts[count] == "..."
    for (i = 1; i <= count; i++) {
        match(parts[i], /[a-z_]+$/)
        arguments = arguments (i > 1 ? ", " : "") substr(parts[i], RSTART)
        words = words (i > 1 ? ", " : "") "WeftWord " substr(parts[i], RSTART)
    }

    if (output == "list" && role == "helper")
        printf "WEFT_HELPER(%s, (%s))\n", name, parameters
    else if (output == "list")
        printf "WEFT_%sFUNCTION(%s, WEFT_ROLE_%s, (%s), (%s), (%s))\n", (is_newer ? "NEWER_" : ""), name, toupper(role), parameters,
            (count ? words : "void"), arguments
    else if (output == "slowed" && slow instead != "")
        emit_slowed(name, parameters, arguments)
    else if (output == "wrappers" && role != "helper") {
        printf "static %s int\nwrap_%s(%s)\n{\n    WeftMpiCall frame __attribute__((cleanup(weft_mpi_call_unwind)));\n    WeftMpiCall *call = &frame;\n\n",
            (role == "point_to_point" && !is_newer ? "__attribute__((flatten))" : ""), name, parameters
        printf "    weft_mpi_call_begin(call, WEFT_MPI_%s);\n%s", name, before
        printf "    if (weft_mpi_call_return(call, ((int (*)(%s))call->next)(%s))) {\n%s    }\n", parameters, arguments, after
        printf "%s    return weft_mpi_call_end(call);\n}\n\n", always
    }
}

function rest() {
    return substr($0, index($0, $1) + length($1) + 1)
}

BEGIN {
    print "/* Made by generate.awk from functions.table. */"
    if (output == "list")
        print "#ifndef WEFT_NEWER_FUNCTION\n#define WEFT_NEWER_FUNCTION WEFT_FUNCTION\n#endif"
}
/^ *(#|$)/ { next }
/^[a-z]/ {
    finish()
    role = $1
    name = substr($2, 1, index($2, "(") - 1)
    parameters = substr($0, index($0, "(") + 1)
    sub(/\)$/, "", parameters)
    next
}
$1 == "before" { before = before "    " rest() ";\n"; before_both = before_both "    " rest() ";\n"; next }
$1 == "status" {
    before = before "    status = weft_mpi_keep_status(call, status);\n"
    always = always "    " rest() ";\n"
    next
}
$1 == "after" { after = after "        " rest() ";\n"; next }
$1 == "always" { always = always "    " rest() ";\n"; next }
$1 == "slow" { slow = slow "    " rest() ";\n"; next }
$1 == "slow-instead" { instead = rest(); next }
$1 == "nonblocking" { twin = $2; is_twin_newer = $3 == "newer"; next }
$1 == "large" { is_large = 1; next }
$1 == "persistent" { is_persistent = 1; next }
{ print FILENAME ":" FNR ": cannot read this line" > "/dev/stderr"; exit 1 }
END {
    finish()
    if (output == "list")
        print "#undef WEFT_NEWER_FUNCTION"
    if (output == "slowed")
        print "#define WEFT_SLOWED(X)" slowed
}
