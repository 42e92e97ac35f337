package patch

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

func enveloped(body string, rules evidence.EnvelopeRules) evidence.Envelope {
	return evidence.Envelope{Dir: root, Patch: beginPatch + "\n" + body + endPatch + "\n", Rules: rules}
}

const updateF = "*** Update File: f\n@@\n a\n-b\n+B\n"

func TestEnvelope(t *testing.T) {
	type rules = evidence.EnvelopeRules
	type tree = map[string]string
	rewriting, preserving := rules{Applier: evidence.RewritingApplier}, rules{Applier: evidence.PreservingApplier}
	const addG = "*** Add File: g\n+x\n"
	for _, c := range []struct {
		name, before, body string
		rules              rules
		want               tree
		err                error
	}{
		{"context rewritten", "\ta\r\nb\r\nc", updateF, rewriting, tree{"f": "a\nB\nc\n"}, nil},
		{"context preserved", "\ta\r\nb\r\nc", updateF, preserving, tree{"f": "\ta\r\nB\r\nc\r\n"}, nil},
		{"either, agreeing", "a\nb\n", updateF, rules{}, tree{"f": "a\nB\n"}, nil},
		{"either, on endings", "a\r\nb\r\n", updateF, rules{}, tree{"f": "?a\nB\n"}, nil},
		{"either, on context", "\ta\nb\n", updateF, rules{}, tree{"f": "?a\nB\n"}, nil},
		{"move", "b\n", "*** Update File: f\n*** Move to: d/g\n@@\n-b\n+B\n", preserving, tree{"d/g": "B\n"}, nil},
		{"add and delete", "a\n", addG + "*** Delete File: f\n", preserving, tree{"g": "x\n"}, nil},
		{"the program keeps earlier files", "z\n", addG + updateF, preserving, tree{"f": "z\n", "g": "x\n"}, ErrConflict},
		{"the tool checks first", "z\n", addG + updateF, rules{Verified: true}, tree{"f": "z\n"}, ErrConflict},
		{"a failing write is not foreseen", "z\n", addG + "*** Add File: f/x\n", rules{Verified: true}, tree{"f": "z\n", "g": "x\n"}, ErrConflict},
		{"a file named twice", "z\n", addG + addG, rules{NoRepeats: true}, tree{"f": "z\n"}, ErrMalformed},
		{"invalid UTF-8", "a\nb\n\xe9", updateF, rules{}, tree{"f": "a\nb\n\xe9"}, ErrConflict},
		{"no section", "z\n", "", rules{}, tree{"f": "z\n"}, ErrMalformed},
	} {
		disk := exactFiles(tree{"f": c.before})
		effects, err := Envelope(enveloped(c.body, c.rules), disk)
		disk.apply(effects)
		if !errors.Is(err, c.err) || !maps.Equal(disk.contents(), c.want) {
			t.Errorf("%s: got %q, %v; want %q, %v", c.name, disk.contents(), err, c.want, c.err)
		}
		if stopped := new(FileError); errors.Is(err, ErrConflict) && (!errors.As(err, &stopped) || !root.Resolve("f").Contains(stopped.Path)) {
			t.Errorf("%s: %v does not name the file", c.name, err)
		}
	}
}

func TestEnvelopeOnUnprovenText(t *testing.T) {
	envelope := enveloped(updateF, evidence.EnvelopeRules{})
	for _, c := range []struct {
		name      string
		before    text.Text
		known     string
		doubt     text.Doubt
		fragments []string
	}{
		{"unknown", text.Unknown(), "", 0, []string{envelope.Patch}},
		{"perhaps in a gap", text.Of(evidence.View{Text: "z\n", First: 1}), "z\n", text.Superseded, []string{envelope.Patch}},
		{"a gap may match first", text.Of(evidence.View{Text: "a\nb\n", First: 9}), "a\nB\n", text.UncertainEdit, nil},
	} {
		disk := files{"f": c.before}
		effects, err := Envelope(envelope, disk)
		fragments := disk.apply(effects)
		if got := disk["f"]; err != nil || got.Known() != c.known || got.Doubt() != c.doubt || !slices.Equal(fragments, c.fragments) {
			t.Errorf("%s: got %q with doubt %b, fragments %q, %v", c.name, got.Known(), got.Doubt(), fragments, err)
		}
	}
}

func FuzzEnvelope(f *testing.F) {
	f.Add("a\r\nb", updateF, uint8(0))
	f.Add("a\n\n", "*** Update File: f\n*** Move to: g\n@@ a\n+x\n@@\n \n*** End of File\n*** Delete File: g\n", uint8(2))
	f.Fuzz(func(t *testing.T, before, body string, applier uint8) {
		effects, err := Envelope(enveloped(body, evidence.EnvelopeRules{Applier: evidence.Applier(applier % 3)}), files{"f": text.Exact(before)})
		if errors.Is(err, ErrMalformed) && len(effects) > 0 {
			t.Errorf("a malformed patch left %v", effects)
		}
	})
}
