package evidence

import "time"

// Time is a recorded instant in milliseconds since 1970. Zero means that none was recorded.
type Time int64

// TimeOf converts a clock time.
func TimeOf(t time.Time) Time { return Time(t.UnixMilli()) }

// ParseTime reads an RFC 3339 timestamp. Anything else is no time.
func ParseTime(stamp string) Time {
	t, err := time.Parse(time.RFC3339Nano, stamp)
	if err != nil {
		return 0
	}
	return TimeOf(t)
}

// UTC converts to a clock time.
func (t Time) UTC() time.Time { return time.UnixMilli(int64(t)).UTC() }

// String gives RFC 3339 in UTC, or "" for no time.
func (t Time) String() string {
	if t == 0 {
		return ""
	}
	return t.UTC().Format("2006-01-02T15:04:05.000Z")
}

// MarshalText implements encoding.TextMarshaler.
func (t Time) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Time) UnmarshalText(stamp []byte) error {
	*t = ParseTime(string(stamp))
	return nil
}
