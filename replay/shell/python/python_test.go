package python

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/modeltest"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

var cases = flag.Int("cases", 1500, "how many random scripts to compare with the real program")

var grammar = modeltest.Grammar{
	"script": "import re, json, textwrap, os\nfrom pathlib import Path\n«read»\nl = s.splitlines(True)\n«step»\n«step»\n«write»\n",
	"read":   "s = open('f').read()¦s = Path('f').read_text()¦with open('f', newline='') as f:\n    s = '|'.join(f)¦s = open('f', 'rb').read().decode()",
	"write":  "open('f', 'w').write(s)¦Path('f').write_text(s, encoding='utf-8')¦with open('f', 'a') as f: print(s, 1, file=f)¦f = open('f', 'w', newline='\\r\\n'); f.writelines([s])",
	"step": "s = «str»¦s = «str»¦s += repr(«any»)¦s = json.dumps(«any», «dump»)¦«edit»\ns = ''.join(l)¦if «bool»:\n  s = «str»\nelse: s = «str»¦" +
		"for i, x in enumerate(l):\n\tif «word» in x:\n\t\tl[i] = x.upper(); break\nelse:\n\tl.append('z')\ns = ''.join(l)¦" +
		"def f(a, b=«word»):\n    global s\n    s = s.replace(a, b)\nf(«word»)¦try:\n    s = s[s.index(«word»):]\nexcept ValueError:\n    s += 'no'\nfinally:\n    s += '.'",
	"edit": "l.insert(«n», «word»)¦l[«n»:«n»] = [«word»]¦del l[«n»:]¦l.sort(key=len, reverse=True)¦l += «list»¦a, *l = l + ['q']",
	"dump": "indent=2¦ensure_ascii=False¦sort_keys=True, indent='\\t'¦separators=(',', ':')",
	"any":  "«list»¦«int»¦«bool»¦{'k': «str», 'a': [1.5, None, {}], 'b': «list»}¦re.findall(«re», s)¦s.rpartition(«word»)¦json.loads('[1e3, -0.00001, \"\\\\u00e9\"]')¦re.split(«re», s)¦os.path.splitext(«word»)",
	"str": "s.replace(«word», «word»)¦s.replace(«word», «word», «n»)¦s[«int»:«int»]¦s[::«n» or 2]¦«word».join(«list»)¦s.strip()¦s.rstrip(«word») + «word»¦" +
		"re.sub(«re», «with», s)¦re.sub(«re», «with», s, count=1, flags=re.M | re.S)¦re.sub(«re», lambda m: str(m.span()), s, flags=re.I)¦" +
		`f"{s!r:>9}{{{«int»:03d}}}\n"¦'%s-%3d%%' % (s, «int»)¦'{}{x:.2f}'.format(s, x=«int»)¦textwrap.dedent(s)¦textwrap.indent(s, '# ')¦s.title()¦re.escape(s)¦«word» * «n»`,
	"list": "s.split(«word»)¦s.split()¦s.split(None, «n»)¦s.rsplit(«word», «n»)¦s.splitlines()¦[x.lstrip() for x in l if «word» not in x]¦sorted(set(l))¦l[«n»:«n»]¦[a + b for a, b in zip(l, reversed(l)) for _ in range(«n»)]",
	"int":  "«n»¦len(s)¦s.find(«word»)¦s.rfind(«word», «n»)¦s.count(«word»)¦len(s) // -3¦-len(l) % 4¦next((i for i, x in enumerate(l) if «word» in x), -1)",
	"bool": "«word» in s¦s.startswith((«word», «word»))¦«n» < «int» <= 9¦any(x.isspace() for x in l)¦re.match(«re», s) is not None¦not l or l[0] != «word»",
	"n":    "0¦1¦2¦-1¦-2¦5",
	"word": `'a'¦"ab"¦'foo'¦'\n'¦' '¦'é'¦r'\n'¦'''a.b'''¦'\x41\d'¦''`,
	"re":   `r'(«atom»«repeat»)«atom»'¦r'^(«atom»|«atom»)«repeat»'¦r'(«atom»)«repeat»$'¦r'\b(«atom»«repeat»)(?=«atom»)'¦r'(«atom»)\1'`,
	"atom": `a¦b¦foo¦.¦[^a ]¦\w¦\s¦\d¦\n¦[a-z]`, "repeat": "¦*¦+¦?¦*?¦{1,2}",
	"with": `'X'¦''¦r'[\1]'¦r'\g<0>\n'¦r'\.'`,
}

// driver runs every case in one process.
const driver = `
import json
results = []
for source, content in json.load(open('f')):
    open('f', 'wb').write(content.encode())
    scope = {}
    try:
        exec(source, scope)
        scope.clear()
        results.append(open('f', 'rb').read().decode())
    except Exception as e:
        results.append(repr(e))
print(json.dumps(results))`

func TestAgreesWithPython(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	var modelled [][2]string
	var got, want []string
	for range *cases {
		source, content := grammar.Expand(r, "«script»"), modeltest.Content(r)
		disk := modeltest.Disk("/w", map[string]string{"f": content})
		reply, _ := Run(modeltest.Call("/w", "python3", "-c", source), disk)
		disk.Apply(reply.Effects...)
		if after, exact := disk.Read("/w/f").Exact(); exact && !reply.Unmodelled {
			modelled, got = append(modelled, [2]string{source, content}), append(got, after)
		}
	}
	batch, _ := json.Marshal(modelled)
	_, output, err := modeltest.Real(t, string(batch), "python3", "-c", driver)
	json.Unmarshal([]byte(output), &want)
	if err != nil || len(want) != len(got) {
		t.Fatalf("python3 gave %d results: %v", len(want), err)
	}
	for i, c := range modelled {
		if got[i] != want[i] {
			t.Errorf("%q on %q\n got %q\nwant %q", c[0], c[1], got[i], want[i])
		}
	}
	modeltest.Floor(t, len(modelled), *cases, 85)
}

func TestEffects(t *testing.T) {
	const edit = "s = open(p).read()\nassert 'a' in s\nopen(p, 'w').write(s.replace('a', 'b'))"
	for _, c := range []struct {
		source, want string
		exit         evidence.Exit
		unmodelled   bool
	}{
		{source: "p = 'f'\n" + edit, want: `write /home/u/w/f "b\n" true`},
		{source: "p = 'f'\n" + edit, exit: evidence.Exited(1), want: `maybe write /home/u/w/f "b\n" true`},
		{source: "p = 'doubted'\n" + edit, want: `write /home/u/w/doubted "b\n" false`},
		{source: "p = 'unknown'\n" + edit, exit: evidence.Exited(0), want: `write /home/u/w/unknown "" false`},
		{source: "p = 'd/x.txt'\n" + edit, exit: evidence.Exited(0), want: "world.Mismatch; doubt /home/u/w/d/x.txt"},
		{source: "import hashlib\nprint(hashlib.md5(open('f', 'rb').read()))"},
		{source: "import tool\ntool.run('f')", unmodelled: true},
		{source: "import tool, shutil, os\nfor d in ['d', os.path.expanduser('~')]: shutil.rmtree(d)", want: "maybe remove /home/u/w/d; maybe remove /home/u", unmodelled: true},
		{source: "import shutil, os\nshutil.rmtree(os.environ['X'])", want: "world.RemoveUnknown"},
		{source: "import os\nos.system('rm -rf ..')", want: "maybe remove /home/u", unmodelled: true},
		{source: "import glob, os\nfor f in glob.glob('d/*.txt'): os.remove(f)", want: "remove /home/u/w/d/x.txt; remove /home/u/w/d/y.txt"},
		{source: "import os\nopen('f', 'w').write(str(os.listdir('d')))", want: "doubt /home/u/w/f"},
		{source: "with open('f', 'r+') as f:\n    s = f.read()\n    f.seek(0)\n    f.write(s.upper())\n    f.truncate()", want: `write /home/u/w/f "A\n" true`},
		{source: "with open('f', 'r+') as f:\n    f.seek(0)\n    f.write('b')", want: "doubt /home/u/w/f; doubt /home/u/w/f"},
		{source: "with open('f', 'r+') as f:\n    f.write('b')", want: "doubt /home/u/w/f"},
		{source: "import random\nx = random.choice('ab')\nfor i in range(1): open(f'g{i}', 'w').write(x)", want: `doubt /home/u/w/g0; maybe write /home/u/w/g0 "" false`},
		{source: "while True: pass"},
		{source: "def f(): f()\nf()"},
	} {
		disk := modeltest.Disk("/home/u/w", map[string]string{"f": "a\r\n", "d/x.txt": "", "d/y.txt": ""})
		disk.Apply(world.Write{Path: "/home/u/w/doubted", Text: text.Exact("a\n").Doubted(text.Formatter)}, world.Write{Path: "/home/u/w/unknown", Text: text.Unknown()})
		call := modeltest.Call("/home/u/w", "python3", "-")
		call.Stdin, call.Exit = text.Exact(c.source), c.exit
		reply, err := Run(call, disk)
		if got := modeltest.Describe(reply.Effects); got != c.want || reply.Unmodelled != c.unmodelled {
			t.Errorf("%q gave %q, unmodelled %v, %v", c.source, got, reply.Unmodelled, err)
		}
	}
}

func FuzzRun(f *testing.F) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 20 {
		f.Add(grammar.Expand(r, "«script»"))
	}
	f.Fuzz(func(t *testing.T, source string) {
		Run(modeltest.Call("/w", "python3", "-c", source), modeltest.Disk("/w", map[string]string{"f": "a é\n"}))
	})
}
