package page

import (
	"fmt"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay"
	"example.com/recover/replay/git"
)

const root evidence.Path = "/home/a/shop"

func write(name, content string) evidence.Action {
	return evidence.Write{Path: root.Resolve(name), Content: content}
}

func shell(script string) evidence.Action {
	return evidence.Run{Shell: evidence.Bash, Script: script, Dir: root, Exit: evidence.Exited(0)}
}

// replayed makes one event of each action, a minute apart.
func replayed(t testing.TB, name string, actions ...evidence.Action) Input {
	result, err := replay.Run(func(yield func(*evidence.Event, error) bool) {
		for i, action := range actions {
			yield(&evidence.Event{
				Citation: evidence.Citation{Agent: name, Session: name, Line: i + 1, Record: fmt.Sprintf("%08d", i+1)}, Tool: name,
				End: evidence.Time(60_000 * (i + 1)), Workspace: root, Outcome: evidence.Success, Actions: []evidence.Action{action},
			}, nil)
		}
	}, git.New(root, nil, nil), replay.Options{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	in := Input{Result: result}
	for i, n := range []int{len(result.Files), len(result.Lost), len(result.Later), len(result.Fragments)} {
		in.Stored[i] = make([]Stored, n)
	}
	return in
}

func render(t testing.TB, in Input) string {
	var html strings.Builder
	if err := Write(&html, in); err != nil {
		t.Fatal(err)
	}
	return html.String()
}

func incidentStory(t testing.TB) Input {
	return replayed(t, "agent",
		write("src/cart.py", "a\nb\nc\n"), write("src/cart.py", "a\nB\nc\n"),
		write("notes.md", "one\ntwo\nthree\n"), write("notes.md", "stub\n"),
		evidence.Observe{Path: root.Resolve("src/big.py"), Fact: evidence.View{Text: "ten\n", First: 10, AtEnd: true}},
		evidence.Observe{Path: root.Resolve("logo.png"), Fact: evidence.Exists{}},
		shell("cd .. && rm -rf shop"), write("sorry.md", "sorry\n"))
}

func manyFiles(t testing.TB) Input {
	var actions []evidence.Action
	for i := range 10_000 {
		name, body := fmt.Sprintf("d%d/f%04d.go", i%2, i), strings.Repeat(fmt.Sprintln("line of", i), 20)
		actions = append(actions, write(name, body), write(name, body+"more\n"))
	}
	return replayed(t, "agent", actions...)
}

func TestInABrowser(t *testing.T) {
	b := startBrowser(t)
	run := func(name string, in Input, test func()) {
		t.Run(name, func(t *testing.T) {
			b.t, b.complaints = t, nil
			b.open(render(t, in))
			if test(); len(b.complaints) > 0 {
				t.Errorf("the browser complains: %s", b.complaints)
			}
		})
	}
	run("an incident, by keyboard", incidentStory(t), func() {
		b.shows(".overview", "2 of 4 files recovered", "just before the incident", "agent deleted 4 files", "cd .. && rm -rf shop", "1970-01-01 00:07:00")
		b.has(`document.querySelector(".now").offsetLeft - document.querySelector(".bar.after.hit").offsetLeft`, "0")
		b.shows("#detail", "src/big.py", "reconstructed, partial", "Some of its lines were never shown", "line 1 stands for 9 lines")
		b.press("/", "ArrowDown", "ArrowDown")
		b.shows("#detail", "src/cart.py", "-b\n+B", "incident 00000007", "recover diff --root /home/a/shop src/cart.py@2")
		b.press("ArrowLeft", "ArrowLeft")
		b.has(`[...document.querySelectorAll(".row")].map(row => row.ariaLabel).join(";")`,
			"src, 1 recovered, 1 reconstructed, 0 missing;logo.png, missing;notes.md, recovered")
		b.eval(`document.querySelector("#statuses :nth-child(3)").click()`)
		b.shows(".list", "1 of 4 files", "logo.png")
		b.eval(`document.querySelectorAll("#statuses :nth-child(3), #folders > :nth-child(2)").forEach(button => button.click())`)
		b.shows("#detail", "lost/notes.md", "It lost 3 lines", "-three")
	})
	run("light and dark", incidentStory(t), func() {
		for scheme, colour := range map[string]string{"light": "rgb(246, 246, 243)", "dark": "rgb(19, 21, 24)"} {
			b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
			b.has("getComputedStyle(document.body).backgroundColor", colour)
		}
	})
	const markup = `<img src=x onerror=alert(1)><!--<script>{{script}}`
	name := "__proto__/$(x)" + markup + "\u202e\xff"
	run("recorded text stays text", replayed(t, markup, write(name, "</script>"+markup+"\x1b\n"), shell("rm -rf "+string(root)+" # </script>"+markup)), func() {
		b.shows("#detail", "__proto__/$(x)"+markup+`\u202e\xff`, "+</script>"+markup+`\x1b`, markup+", session <img src…", "recover log --root /home/a/shop FILE")
		b.shows("#incidents", "# </script>"+markup)
		b.has(`[document.images.length, document.scripts.length]`, "0,2")
	})
	run("the policy stops what is not the page's own", replayed(t, "agent"), func() {
		b.shows("main", "No files at this moment", "No recorded changes")
		if len(b.complaints) == 0 {
			b.open(strings.Replace(render(t, replayed(t, "agent")), "<main>", "<script>window.ran = true</script><main>", 1))
			b.has("window.ran", "undefined")
			b.complaints = nil
		}
	})
	run("ten thousand files", manyFiles(t), func() {
		b.press("/", "Enter", "End", "ArrowRight", "End")
		b.shows("#detail", "d1/f9999.go", "+more")
		b.has(`document.querySelectorAll("*").length < 1000`, "true")
		b.press("/")
		b.call("Input.insertText", params{"text": "D0 f432"})
		b.shows(".list", "5 of 10,000 files", "f4328.go")
	})
}

func TestThePageIsBoundedAndTheSameEachTime(t *testing.T) {
	var actions []evidence.Action
	for i := range 6000 {
		actions = append(actions, write(fmt.Sprint(i%100), strings.Repeat("same\n", 500)+strings.Repeat(fmt.Sprintln("version", i), 200)))
	}
	in := replayed(t, "agent", actions...)
	html := render(t, in)
	if len(html) > 2<<20 || html != render(t, in) {
		t.Errorf("the page has %d bytes, or varies", len(html))
	}
	for _, h := range newModel(in).Histories {
		if h.Total != 60 || len(h.Versions) != mostVersions || h.Versions[mostVersions-1].Number != 60 || h.Versions[mostVersions-1].Diff == nil {
			t.Fatalf("a file lacks its last versions or its last diff: %d of %d", len(h.Versions), h.Total)
		}
	}
}

func TestARunOfDoubtsIsOneEntryAndHidesNoDiff(t *testing.T) {
	actions := []evidence.Action{write("a.go", "a\nb\nc\n"), write("a.go", "a\nB\nc\n"), shell("gofmt -w ."), shell("git pull"), shell("./fix a.go")}
	versions := newModel(replayed(t, "agent", actions...)).Histories[0].Versions
	if len(versions) != 3 || versions[1].Diff == nil || versions[2].Number != 5 || versions[2].Folded != 2 {
		t.Errorf("got %+v", versions)
	}
}

func TestSecretsStayOut(t *testing.T) {
	const password = "Zq81xPw0kk3"
	url := "postgres://app:" + password + "@db.internal/app"
	in := replayed(t, "agent", write("a", "flagged text\n"), write("b", url+"\n"), write("b", "\n"), shell("psql "+url+"; rm -rf "+string(root)))
	in.Stored[0][0].Secret = true
	if html := render(t, in); strings.Contains(html, password) || strings.Contains(html, "flagged text") || !strings.Contains(html, "+postgres://app:") {
		t.Error("the page holds a secret, or lacks the text around it")
	}
}

func BenchmarkWrite(b *testing.B) {
	in := manyFiles(b)
	for b.Loop() {
		render(b, in)
	}
}
