package gitobj

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

const emptyBlob = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"

func TestIDsAreGits(t *testing.T) {
	for want, object := range map[string]Object{
		emptyBlob: Blob(""), "ce013625030ba8dba906f756967f9e9ca394464a": Blob("hello\n"), "4b825dc642cb6eb9a060e54bf8d69288fbee4904": Tree(nil),
	} {
		if got := object.ID(); got != want {
			t.Errorf("%v has the id %s, want %s", object, got, want)
		}
	}
}

func TestTreeOrderAndUnsafeNames(t *testing.T) {
	var entries []Entry
	for _, name := range []string{"a", "a.b", "..", ".GIT", "x/y"} {
		entries = append(entries, Entry{name, Folder, emptyBlob})
	}
	got, ok := ParseTree(Tree(entries))
	if want := []Entry{{"a.b", Folder, emptyBlob}, {"a", Folder, emptyBlob}}; !ok || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, ok)
	}
}

func TestCommitRoundTrip(t *testing.T) {
	want := Commit{Tree: emptyBlob, Parents: []string{emptyBlob}, Time: 1_700_000_000_000, Message: "Subject\n\ntree 0\n"}
	if got, ok := ParseCommit(want.Object("a <b>")); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, ok)
	}
}

func TestParseRevision(t *testing.T) {
	for revision, want := range map[string][]Step{
		"main": {}, "main^0": {}, "main^{commit}": {}, "main~3^2": {{0, 3}, {1, 1}}, "main^^": {{0, 1}, {0, 1}}, "main^{tree}": nil, "~1": nil,
	} {
		if name, got, ok := ParseRevision(revision); ok != (want != nil) || ok && (name != "main" || !slices.Equal(got, want)) {
			t.Errorf("%s gives %q, %v, %v", revision, name, got, ok)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(Tree([]Entry{{"a", Executable, emptyBlob}}).Data)
	f.Add(Commit{Tree: emptyBlob, Message: "m"}.Object("a <b>").Data)
	f.Add("main~2^2")
	f.Fuzz(func(t *testing.T, data string) {
		entries, _ := ParseTree(Object{KindTree, data})
		for _, e := range entries {
			if !ValidName(e.Name) || !IsID(e.ID) {
				t.Errorf("the entry %v", e)
			}
		}
		if commit, ok := ParseCommit(Object{KindCommit, data}); ok && !strings.HasSuffix(data, commit.Message) {
			t.Errorf("the message %q", commit.Message)
		}
		if name, _, ok := ParseRevision(data); ok && (name == "" || !strings.HasPrefix(data, name)) {
			t.Errorf("the name %q", name)
		}
	})
}
