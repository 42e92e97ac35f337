package project

import (
	"testing"
	"time"
)

var noon = time.Date(2026, 11, 3, 12, 0, 0, 0, time.FixedZone("", 3600))

func TestParseTime(t *testing.T) {
	for typed, want := range map[string]string{
		"2026-11-01 14:05":          "2026-11-01T13:05:00.000Z",
		"2026-11-01T14:05:07":       "2026-11-01T13:05:07.999Z",
		"2026-11-01T14:05:07.250Z":  "2026-11-01T14:05:07.250Z",
		"2026-11-01 14:05:00+05:00": "2026-11-01T09:05:00.000Z",
		"2026-11-01":                "2026-11-01T22:59:59.999Z",
		"9:30":                      "2026-11-03T08:30:00.000Z",
		"14:05":                     "2026-11-02T13:05:00.000Z",
		"Yesterday  9 AM":           "2026-11-02T08:00:00.000Z",
		"2h ago":                    "2026-11-03T09:00:00.000Z",
		"1h30m ago":                 "2026-11-03T09:30:00.000Z",
		"an hour ago":               "2026-11-03T10:00:00.000Z",
		"2 days 30s ago":            "2026-11-01T10:59:30.000Z",
		"":                          "",
		"3":                         "",
		"25:00":                     "",
		"2026-02-30":                "",
		"1 month ago":               "",
		"1969-01-01":                "",
	} {
		if got, err := ParseTime(typed, noon); got.String() != want || (err == nil) != (want != "") {
			t.Errorf("ParseTime(%q) = %v, %v; want %q", typed, got, err, want)
		}
	}
}

func FuzzParseTime(f *testing.F) {
	for _, seed := range []string{"2026-11-01 14:05", "1h30m ago", "yesterday 9am", "9999w ago"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if got, err := ParseTime(typed, noon); (err == nil) != (got > 0) {
			t.Errorf("got %d, %v", got, err)
		}
	})
}
