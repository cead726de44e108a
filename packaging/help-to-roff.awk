# Turns what one command prints for --help into the body of a manual page's section.

function text(words) {
    gsub(/\\/, "\\e", words)
    gsub(/-/, "\\-", words)
    gsub(/`/, "\\(ga", words)
    return "\\&" words
}

# The page says these once, for every command.
/^  (-h, --help|--version) / || /^A flag that is not given/ { next }

sub(/^Usage: /, "") { print "\\fB" text($0) "\\fR"; next }

/^  -/ && match($0, /[^ ]  +/) {
    print ".TP\n\\fB" text(substr($0, 3, RSTART - 2)) "\\fR"
    print text(substr($0, RSTART + RLENGTH))
    next
}

/^$/ { gap = 1; next }

{
    if (gap)
        print ".PP"
    gap = 0
    print (/^ / ? ".br\n" : "") text($0)
}
