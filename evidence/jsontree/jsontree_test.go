package jsontree

import (
	"encoding/json"
	"slices"
	"testing"
)

const record = ` {"a": {"b" : [1, "x\n", {"c":true}], "empty":""}, "n":null, "twice":1, "twice":-2.9, "huge":1e300}`

func TestPicksValues(t *testing.T) {
	root, err := Parse([]byte(record))
	if err != nil {
		t.Fatal(err)
	}
	list := root.Get("a", "b")
	from, to := list.Span()
	for name, ok := range map[string]bool{
		"span":         record[from:to] == `[1, "x\n", {"c":true}]`,
		"elements":     len(slices.Collect(list.All())) == 3 && list.First().Int() == 1,
		"strings":      slices.Equal(slices.Collect(root.Strings()), []string{"x\n", ""}),
		"empty string": root.Get("a", "empty").Is("") && !root.Get("a", "absent").IsString(),
		"null":         !root.Get("n").Exists() && root.Any("n", "twice").Name() == "twice",
		"last counts":  root.Get("twice").Int() == -2,
		"clamped":      root.Get("huge").Int() == 1<<53,
		"wrong type":   list.String() == "" && !list.Get("c").Bool() && root.Get("twice", "x").Raw() == nil,
	} {
		if !ok {
			t.Error(name)
		}
	}
}

func TestHeadKeepsWhatIsIntact(t *testing.T) {
	cut := []byte(`{"type":"call","args":{"path":"a","content":"unfini`)
	if _, err := Parse(cut); err == nil {
		t.Error("a cut record was parsed")
	}
	if head := Head(cut); !head.Get("type").Is("call") || !head.Get("args", "path").Is("a") || head.Get("args", "content").IsString() {
		t.Errorf("got %q", slices.Collect(head.Strings()))
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(record))
	f.Fuzz(func(t *testing.T, data []byte) {
		Head(data).Get("a").Span()
		root, err := Parse(data)
		if valid := json.Valid(data); valid != (err == nil) {
			t.Fatalf("valid is %v, but the error is %v", valid, err)
		}
		for member := range root.All() {
			if from, to := member.Span(); !json.Valid(data[from:to]) {
				t.Errorf("a span holds %q", data[from:to])
			}
		}
	})
}
