package replay

import (
	"go/format"
	"strings"

	"example.com/recover/replay/text"
)

// likelyFormatted is the best guess at Go source that was written and then covered by a formatter. It stays in doubt.
func likelyFormatted(name string, v *version) text.Text {
	const largest = 32 << 10 // formatting is slow, and a long file has usually been through it before
	data, whole := v.text.Whole()
	if !whole || v.source != fromWork || v.text.Doubt()&text.Formatter == 0 || !strings.HasSuffix(name, ".go") || len(data) > largest {
		return v.text
	}
	formatted, err := format.Source([]byte(data))
	if err != nil {
		return v.text
	}
	return v.text.Derived(string(formatted))
}
