# Turns mpi/functions.table into C. With -v output=list it prints a line of an X macro for each
# function; with -v output=wrappers, the body of each wrapper; with -v output=slowed, that of each
# function of the slower network, and the macro WEFT_SLOWED that lists those.

function finish(    twin_parameters) {
    if (name == "")
        return
    emit(name, parameters, after)
    if (twin != "") {
        twin_parameters = parameters
        sub(/, MPI_Status \*status$/, "", twin_parameters)
        twin_parameters = twin_parameters ", MPI_Request *request"
        always = ""
        before = before_both
        emit(twin, twin_parameters, after "        weft_mpi_track_request(call, request);\n")
    }
    name = twin = before = before_both = after = always = slow = instead = ""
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

function emit(name, parameters, after,    count, parts, i, arguments, words) {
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
        printf "WEFT_FUNCTION(%s, WEFT_ROLE_%s, (%s), (%s), (%s))\n", name, toupper(role), parameters,
            (count ? words : "void"), arguments
    else if (output == "slowed" && slow instead != "")
        emit_slowed(name, parameters, arguments)
    else if (output == "wrappers" && role != "helper") {
        printf "static %s int\nwrap_%s(%s)\n{\n    WeftMpiCall frame __attribute__((cleanup(weft_mpi_call_unwind)));\n    WeftMpiCall *call = &frame;\n\n",
            (role == "point_to_point" ? "__attribute__((flatten))" : ""), name, parameters
        printf "    weft_mpi_call_begin(call, WEFT_MPI_%s);\n%s", name, before
        printf "    if (weft_mpi_call_return(call, ((int (*)(%s))call->next)(%s))) {\n%s    }\n", parameters, arguments, after
        printf "%s    return weft_mpi_call_end(call);\n}\n\n", always
    }
}

function rest() {
    return substr($0, index($0, $1) + length($1) + 1)
}

BEGIN { print "/* Made by generate.awk from functions.table. */" }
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
$1 == "nonblocking" { twin = $2; next }
{ print FILENAME ":" FNR ": cannot read this line" > "/dev/stderr"; exit 1 }
END {
    finish()
    if (output == "slowed")
        print "#define WEFT_SLOWED(X)" slowed
}
