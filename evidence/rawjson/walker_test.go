package rawjson

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var samples = []string{
	`{"a":[1,-0.5e+3,true,false,null],"b\n":{"c":"long enough \"text\" \\ \/ \b\f\n\r\t with é and more"},"":[]}`,
	` [ { } , [ ] , "\ud83d\ude00 \ud83d\uD83D\uDE00 \udc00 \u001b" ] `, "\"caf\xe9 is not UTF-8\\n\"",
	``, `{`, `{"a"}`, `{"a":1,}`, `[1,]`, `[,1]`, `{1:2}`, `01`, `-`, `1.`, `1e`, `nul`, `{"a":1}{"b":2}`, `{"a":1]`,
	`"open`, `"bad \x escape"`, `"short \u12"`, "\"a raw\ttab in a long string\"", "\"a NUL \x00 in a long string\"", "1\x00",
}

// readAll enters every value, and compares each string with the reference library's reading of it.
func readAll(t *testing.T, w *Walker) {
	switch w.Kind() {
	case '{':
		for range w.Object() {
			readAll(t, w)
		}
	case '[':
		for range w.Array() {
			readAll(t, w)
		}
	case '"':
		raw := w.Raw()
		if want, _ := jsontext.AppendUnquote(nil, raw); Unquote(raw) != string(want) {
			t.Fatalf("Unquote(%q) = %q, want %q", raw, Unquote(raw), want)
		}
	}
}

// agree checks that skipping and reading both accept what the reference library accepts.
func agree(t *testing.T, data []byte) {
	want := jsontext.Value(data).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	skipped, read := Walk(data, func(*Walker) {}), Walk(data, func(w *Walker) { readAll(t, w) })
	if (skipped == nil) != want || (read == nil) != want {
		t.Fatalf("%.200q: skipping gives %v, reading %v; valid is %v", data, skipped, read, want)
	}
}

func FuzzWalk(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample))
	}
	f.Fuzz(agree)
}

func TestDepth(t *testing.T) {
	for _, depth := range []int{maxDepth, maxDepth + 1} {
		agree(t, []byte(strings.Repeat("[", depth)+strings.Repeat("]", depth)))
	}
}

func TestDamageIsNoticed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		data := []byte(samples[random.IntN(3)])
		data[random.IntN(len(data))] = byte(random.IntN(256))
		agree(t, data)
		agree(t, data[:random.IntN(len(data))])
	}
}

func TestReadsOnlyWhatIsAsked(t *testing.T) {
	data := []byte(`{"skip": {"n": [1]}, "n": 2.9, "list" : ["x", 1] , "wrong": "7", "stop": [true, 1], "n": 3}`)
	var got []any
	err := Walk(data, func(w *Walker) {
		for name := range w.Object() {
			switch string(name) {
			case "n", "wrong":
				got = append(got, w.Int())
			case "list":
				at := w.Span(func() { got = append(got, w.Strings()) })
				got = append(got, string(w.Bytes(at)))
			case "stop":
				for range w.Array() {
					got = append(got, w.Bool())
					return
				}
			}
		}
	})
	if want := []any{int64(2), []string{"x", ""}, `["x", 1]`, int64(0), true}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func BenchmarkSkip(b *testing.B) {
	data, _ := json.Marshal(map[string]string{"content": strings.Repeat("\tif err := run(\"name\"); err != nil {\n\t\treturn err\n\t}\n", 500)})
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if err := Walk(data, func(*Walker) {}); err != nil {
			b.Fatal(err)
		}
	}
}
