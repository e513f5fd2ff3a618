# Turns the English --help of `weft`, or of one command, into its man page.
function escape(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/…/, "...", text)
    gsub(/’/, "\\(cq", text)
    gsub(/“/, "\\(lq", text)
    gsub(/”/, "\\(rq", text)
    return "\\&" text
}

function section(title) {
    if (title != current)
        print ".SH " title
    current = title
}

/^Usage:/ { part = "usage"; next }
/^Commands:/ { part = "commands"; next }
/^(Help |Application )?Options:/ { part = "options"; next }
/^Example:/ { part = "example"; next }
/^$/ { part = ""; next }
{ line = $0; sub(/^ +/, "", line) }
!part && line ~ /^-/ { part = "options" }
!part && !summary { summary = line }
part { lines[part, ++count[part]] = line }

function literal(part, title,    i) {
    section(title)
    print ".nf"
    for (i = 1; i <= count[part]; i++)
        print escape(lines[part, i])
    print ".fi"
}

function list(part, title, gap,    i) {
    for (i = 1; i <= count[part]; i++) {
        section(title)
        match(lines[part, i], gap)
        print ".TP\n.B " escape(substr(lines[part, i], 1, RSTART - 1))
        print escape(substr(lines[part, i], RSTART + RLENGTH))
    }
}

END {
    print ".TH " toupper(page) " 1 \"\" \"Weft " version "\""
    sub(/\.$/, "", summary)
    section("NAME")
    print page " \\- " substr(escape(summary), 3)
    literal("usage", "SYNOPSIS")
    list("commands", "COMMANDS", " +")
    list("options", "OPTIONS", "  +")
    literal("example", "EXAMPLE")
    section("EXIT STATUS")
    print "0 on success, also with warnings; 1 on failure; 2 on wrong usage."
    if (page == "weft-record")
        print "Otherwise that of the command, or 124 if Weft has ended it."
    section("SEE ALSO")
    print page == "weft" ? "Each command has a page, such as\n.BR weft\\-record (1)." : ".BR weft (1)."
    print "The manual is in " escape(manual) "."
}
