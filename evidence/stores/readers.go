package stores

import (
	"example.com/recover/evidence"
	"example.com/recover/evidence/events"
)

// Readers lists every recorder that is understood. The first to claim a file reads it.
func Readers() []evidence.Reader {
	return []evidence.Reader{
		events.Reader{},
	}
}
