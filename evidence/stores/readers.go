package stores

import "example.com/recover/evidence"

// Readers lists every recorder that is understood. The first to claim a file reads it.
func Readers() []evidence.Reader {
	return []evidence.Reader{}
}
