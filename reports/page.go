package reports

import (
	"io"

	"example.com/recover/reports/page"
)

// PageName is the report for a person.
const PageName = "report.html"

func (o Output) writePage(w io.Writer, c *Coverage) error {
	stored := func(entries []Entry) []page.Stored {
		return each(entries, func(e Entry) page.Stored { return page.Stored{As: e.StoredAs, Secret: e.Secret} })
	}
	return page.Write(w, page.Input{
		Result: o.Result, Redactor: o.Redactor, Exact: c.Summary.Exact, Diverged: c.Summary.Diverged, Filtered: !o.Filter.IsZero(),
		Stored: [...][]page.Stored{stored(c.Files), stored(c.Lost), stored(c.Later), stored(c.Fragments)},
	})
}
