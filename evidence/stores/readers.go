package stores

import (
	"example.com/recover/evidence"
	"example.com/recover/evidence/claude"
	"example.com/recover/evidence/codex"
	"example.com/recover/evidence/copilot"
	"example.com/recover/evidence/cursor"
	"example.com/recover/evidence/editor"
	"example.com/recover/evidence/events"
	"example.com/recover/evidence/gemini"
	"example.com/recover/evidence/opencode"
	"example.com/recover/evidence/pi"
	"example.com/recover/evidence/qwen"
	"example.com/recover/evidence/snapshot"
)

// Readers lists every recorder that is understood. The first to claim a file reads it.
func Readers() []evidence.Reader {
	return []evidence.Reader{
		events.Reader{},
		snapshot.Reader{},
		qwen.Reader{},
		claude.Reader{},
		codex.Reader{},
		gemini.Reader{},
		pi.Reader{},
		copilot.Reader{},
		opencode.Reader{},
		cursor.Reader{},
		editor.Reader{},
	}
}
