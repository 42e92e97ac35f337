package project

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/recover/evidence"
	"example.com/recover/replay"
)

// ParseTime reads a time as people type it, in the zone of now. A day alone means its end,
// and a clock time alone its latest occurrence.
func ParseTime(typed string, now time.Time) (evidence.Time, error) {
	text := strings.ToLower(strings.Join(strings.Fields(typed), " "))
	for _, parse := range []func(string, time.Time) (time.Time, bool){parseStamp, parseAgo, parseDayAndClock} {
		if t, ok := parse(text, now); ok && t.UnixMilli() > 0 {
			return evidence.TimeOf(t), nil
		}
	}
	return 0, fmt.Errorf(`%q is not a time such as "2026-11-03 14:05", "14:05", "yesterday 9am" or "2h ago"`, typed)
}

func parseStamp(text string, _ time.Time) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if t, err := time.Parse(layout, strings.Replace(strings.ToUpper(text), " ", "T", 1)); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

func parseAgo(text string, now time.Time) (time.Time, bool) {
	const day = 24 * time.Hour
	units := map[string]time.Duration{
		"s": time.Second, "sec": time.Second, "second": time.Second, "m": time.Minute, "min": time.Minute, "minute": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hour": time.Hour, "d": day, "day": day, "w": 7 * day, "week": 7 * day,
	}
	rest, ok := strings.CutSuffix(text, " ago")
	term := regexp.MustCompile(`^(\d{1,4}(?:\.\d+)?|an? ) ?([a-z]+?)s?(?: |$|(\d))`)
	for ok {
		match := term.FindStringSubmatch(rest)
		if match == nil || units[match[2]] == 0 {
			break
		}
		amount, err := strconv.ParseFloat(match[1], 64)
		if err != nil {
			amount = 1 // "an hour"
		}
		now = now.Add(-time.Duration(amount * float64(units[match[2]])))
		rest = match[3] + rest[len(match[0]):]
		if rest == "" {
			return now, true
		}
	}
	return now, false
}

func parseDayAndClock(text string, now time.Time) (time.Time, bool) {
	day, clock := now, text
	if word, rest, _ := strings.Cut(text, " "); word == "today" {
		clock = rest
	} else if word == "yesterday" {
		day, clock = now.AddDate(0, 0, -1), rest
	} else if date, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))]); err == nil {
		day, clock = date, strings.TrimLeft(text[len(time.DateOnly):], " t")
	}
	dated := clock != text
	if dated && clock == "" {
		clock = "23:59:59"
	}
	for _, layout := range []string{time.TimeOnly, "15:04", "3:04pm", "3pm"} {
		c, err := time.Parse(layout, strings.ReplaceAll(clock, " ", ""))
		if err != nil {
			continue
		}
		t := time.Date(day.Year(), day.Month(), day.Day(), c.Hour(), c.Minute(), c.Second(), c.Nanosecond(), now.Location())
		if !dated && t.After(now) {
			t = t.AddDate(0, 0, -1)
		}
		if layout == time.TimeOnly && !strings.Contains(clock, ".") {
			t = t.Add(999 * time.Millisecond) // so that a time copied from a listing includes its event
		}
		return t, true
	}
	return now, false
}

// Until moves the options to another moment: "latest", a time, or else the id of an incident.
func Until(options replay.Options, typed string, now time.Time) replay.Options {
	options.At, options.Before, options.Latest = 0, "", typed == "latest"
	if at, err := ParseTime(typed, now); err == nil {
		options.At = at
	} else if !options.Latest {
		options.Before = typed
	}
	return options
}
