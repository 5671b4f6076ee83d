# Turns a help text into a man page. The first line is the summary. A line that ends in a colon heads a section, whose
# indented lines are "term  description". Takes the variables page, version, and pages: the names of all the pages.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return (text ~ /^\./ ? "\\&" : "") text
}

function section(title) {
    if (title != current) print ".SH " title
    current = title
}

function example(text) { print ".PP\n.nf\n" escaped(text) "\n.fi" }

NR == 1 {
    print ".TH " toupper(page) " 1 \"\" \"" version "\" \"cu2cl manual\"\n.nh\n.ad l"
    sub(/\.$/, "")
    section("NAME")
    print page " \\- " escaped(tolower(substr($0, 1, 1)) substr($0, 2))
    next
}
!NF { in_paragraph = 0; next }
sub(/^Usage: /, "") { section("SYNOPSIS"); print escaped($0); next }
sub(/^Exit status: /, "") { section("EXIT STATUS"); print escaped($0); in_paragraph = 1; next }
sub(/^Examples?: */, "") { section("EXAMPLES"); if (NF) example($0); next }

/^[^ ].*:$/ && !in_paragraph {
    sub(/:$/, "")
    remark = match($0, / \(.*\)$/) ? substr($0, RSTART + 2, RLENGTH - 3) : ""
    sub(/ \(.*\)$/, "")
    section($0 == "Positionals" ? "ARGUMENTS" : toupper($0))
    if (remark != "") print escaped(toupper(substr(remark, 1, 1)) substr(remark, 2)) "."
    next
}
/^[^ ]/ {
    if (!in_paragraph) {
        section(current == "SYNOPSIS" || current == "DESCRIPTION" ? "DESCRIPTION" : "NOTES")
        print ".PP"
    }
    in_paragraph = 1
    print escaped($0)
    next
}
current == "EXAMPLES" { sub(/^ +/, ""); example($0); next }
/^  [^ ]/ {
    sub(/^ +/, "")
    term = match($0, /  +/) ? substr($0, 1, RSTART - 1) : $0
    $0 = RSTART ? substr($0, RSTART + RLENGTH) : ""
    gsub(/,-/, ", -", term)
    print ".TP\n\\fB" escaped(term) "\\fR"
}
NF { sub(/^ +/, ""); print escaped($0) }

END {
    section("SEE ALSO")
    count = split(pages, names, " ")
    for (i = 1; i <= count; i++) if (names[i] != page) print ".BR " escaped(names[i]) " (1),"
    print "and the manual, which starts at\n.I share/doc/cu2cl/README.md\nin the installation."
}
