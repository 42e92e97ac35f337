package filter

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/glob"
)

func sortLines(args []string) Filter {
	line := flags.Spec{
		Short: "rnuo:t:k:fhVbdgsRzcCS:T:",
		Long:  "reverse=r numeric-sort=n unique=u output=o key=k field-separator=t",
	}.Parse(args)
	f := Filter{Inputs: line.Operands, Output: line.Value('o'), Sieve: !line.Has("z")}
	key, numeric, reverse, ok := sortKey(line)
	if line.Unknown || !ok || line.Has("fhVbdgsRzcC") {
		return f
	}
	f.Apply = func(input string) (string, Certainty) {
		certainty, lines := Exact, Lines(input)
		byText := func(a, b string) int {
			order := strings.Compare(a, b)
			if !glob.SortedInEveryLocale([]string{min(a, b), max(a, b)}) {
				certainty = min(certainty, Likely)
			}
			return order
		}
		byKey := func(a, b string) int {
			if !numeric {
				return byText(key(a), key(b))
			}
			x, xPlain := leadingNumber(key(a))
			y, yPlain := leadingNumber(key(b))
			certainty = min(certainty, exactIf(xPlain && yPlain, Likely))
			return cmp.Compare(x, y)
		}
		slices.SortStableFunc(lines, func(a, b string) int {
			if order := byKey(a, b); order != 0 || line.Has("u") {
				return signed(order, reverse)
			}
			return signed(byText(a, b), line.Has("r"))
		})
		if line.Has("u") {
			lines = slices.CompactFunc(lines, func(a, b string) bool { return byKey(a, b) == 0 })
		}
		return Join(lines), certainty
	}
	return f
}

func signed(order int, reverse bool) int {
	if reverse {
		return -order
	}
	return order
}

// sortKey reads at most one -k of whole fields, such as "2", "2,2" or "3nr".
func sortKey(line *flags.Line) (key func(string) string, numeric, reverse, ok bool) {
	numeric, reverse = line.Has("n"), line.Has("r")
	keys, separator := line.Values('k'), line.Value('t')
	if len(keys) == 0 {
		return func(row string) string { return row }, numeric, reverse, true
	}
	if strings.ContainsAny(keys[0], "nr") {
		numeric, reverse = strings.Contains(keys[0], "n"), strings.Contains(keys[0], "r")
	}
	from, to, bounded := strings.Cut(strings.NewReplacer("n", "", "r", "").Replace(keys[0]), ",")
	first, err := strconv.Atoi(from)
	last, _ := strconv.Atoi(to)
	ok = len(keys) == 1 && err == nil && first >= 1 && (!bounded || last >= first) && len(separator) <= 1
	return func(row string) string {
		fields := blankFields(row)
		if separator != "" {
			fields = strings.Split(row, separator)
		}
		if bounded {
			fields = fields[:min(last, len(fields))]
		}
		return strings.Join(fields[min(first-1, len(fields)):], separator)
	}, numeric, reverse, ok
}

// blankFields splits a row so that each field keeps the blanks before it.
func blankFields(row string) []string {
	var fields []string
	for row != "" {
		start := len(row) - len(strings.TrimLeft(row, " \t"))
		end := strings.IndexAny(row[start:]+" ", " \t") + start
		fields, row = append(fields, row[:end]), row[end:]
	}
	return fields
}

// leadingNumber reads what sort -n compares. It is plain if no locale reads it otherwise.
func leadingNumber(key string) (number float64, plain bool) {
	key = strings.TrimLeft(key, " \t")
	rest := strings.TrimLeft(strings.TrimPrefix(key, "-"), "0123456789")
	plain = !(len(rest) > 1 && rest[0] == ',' && '0' <= rest[1] && rest[1] <= '9')
	if fraction, ok := strings.CutPrefix(rest, "."); ok {
		rest = strings.TrimLeft(fraction, "0123456789")
	}
	number, _ = strconv.ParseFloat(key[:len(key)-len(rest)], 64)
	return number, plain && len(key)-len(rest) < 15
}
