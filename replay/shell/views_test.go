package shell

import (
	"testing"

	"example.com/recover/evidence"
)

func TestViews(t *testing.T) {
	setting{}.check(t, []example{
		{"cat f", "0 x\ny", "saw f 1:x|y$"},
		{"sed -n '2,3p' f", "0 x\ny\n", "saw f 2:x|y|"},
		{"sed -n '2,9p' f", "0 x\ny\n", "saw f 2:x|y|$"},
		{"sed -n '1p;5,6p' f", "0 x\ny\nz\n", "saw f 1:x|; saw f 5:y|z|"},
		{"tail -n 2 f", "0 x\ny\n", "saw f 0:x|y|$"},
		{"nl -ba f | sed -n '7,9p'", "0      7\tx\n", "saw f 7:x|$~"},
		{"cat f", "0 x\ny✂z\nw\n", "saw f 1:x|; saw f 0:w|$"},
		{"cat f; echo ---; cat g", "0 x\n---\ny\n", "saw f 1:x|$; saw g 1:y|$"},
		{"cat f; echo ---; cat g", "0 x\n---\n---\ny\n", ""},
		{"cat f g", "0 x\ny\n", ""},
		{"cat a.txt g", "0 one\ntwo\nthree\ny\n", ""},
		{"cat a.txt src/n.py", "0 one\ntwo\nn = 1\n", "saw a.txt 1:one|two|$; saw src/n.py 1:n = 1|$"},
		{"head -1 f; head -2 g", "0 x\ny\nz\n", "saw f 1:x|; saw g 1:y|z|"},
		{"head -2 f; head -2 g", "0 x\ny\nz\n", ""},
		{"head f g", "0 ==> f <==\nx\n\n==> g <==\ny\n", "saw f 1:x|$; saw g 1:y|$"},
		{"nl -ba f; nl -ba g", "0      1\tx\n     2\ty\n     1\tz\n", "saw f 1:x|y|$~; saw g 1:z|$~"},
		{"nl -ba f; nl -ba g", "0      1\tx\n", ""},
		{`for f in *.c; do echo "== $f"; cat $f; done`, "0 == f.c\nx== g.c\ny\n", "saw f.c 1:x$; saw g.c 1:y|$"},
		{`for f in *.c; do echo "== $f"; cat $f; done`, "0 == f.c\n== g.c\n== g.c\ny\n", ""},
		{"tail -n +1 *.c", "0 ==> f.c <==\nx\n\n==> g.c <==\ny\n", "saw f.c 1:x|$; saw g.c 1:y|$"},
		{"wc -l f && sed -n 1,2p f && cat g", "0 5 f\nx\ny\nz\n", "saw f Size{5 1}; saw f 1:x|y|; saw g 1:z|$"},
		{"cat f", "1 cat: f: No such file or directory\n", "saw f Absent{}"},
		{"cat f; rm g", "1 xrm: cannot remove 'g': Permission denied\n", ""},
		{"cat f", "0 /bin/bash: warning: setlocale: LC_ALL\nx\n", ""},
		{"cat f", "0 mise WARN  missing: tool\nx\n", "saw f 1:x|$"},
		{"prog >/dev/null; echo ---; cat f", "0 ---\nx\nlate error\n", ""},
		{"prog >/dev/null 2>&1; cat f", "0 x\n", "saw f 1:x|$"},
		{"cat f 2>/dev/null; true", "0", ""},
		{"cat f && cp f g", "0 x\n", "saw f 1:x|$; g=x|"},
		{"grep -n -A1 x f", "0 3:x\n4-y\n--\n9:x\n", "saw f 3:x|y|~; saw f 9:x|~"},
		{"grep -rn x src | head -1", "0 src/k.go:3:x: 1\n", "saw src/k.go 3:x: 1|~"},
		{"cat f 2>/dev/null || echo missing", "0 x\n", "saw f 1:x|$"},
		{"cat f 2>/dev/null || echo missing", "0 missing\n", ""},
		{"[ -f f ] && cat f", "0 x\n", "saw f 1:x|$"},
		{"ls -l f && cat f", "0 -rw-r--r-- 1 u g 2 Jan  2 14:40 f\nx\n", "saw f Mode{false}; saw f Size{2 0}; saw f 1:x|$"},
		{"cat f; md5sum f", "0 x\n401b30e3b8b5d629635a5c613cdb7919  f\n", "saw f 1:x|$; saw f Digest{md5 401b30e3b8b5d629635a5c613cdb7919 0 }"},
		{"cat f; md5sum f", "0 x401b30e3b8b5d629635a5c613cdb7919  f\n", ""},
		{"gofmt -w src/m.go && cat src/m.go", "0 package k\n", "doubt src/m.go; saw src/m.go 1:package k|$"},
		{"mkdir -p d && touch d/e && echo x >> d/f", "0", "mkdir d; d/e=~; d/f=x|~"},
		{"grep o a.txt", "0 one\ntwo\n", ""},
		{"grep o a.txt", "0 one\nother\n", "doubt a.txt"},
		{"grep o a.txt; rm a.txt", "0 one\n", "rm a.txt"},
		{"grep -c o a.txt", "0 2\n", ""},
		{"grep -c o a.txt", "0 3\n", "doubt a.txt"},
		{"grep -c o unknown", "0 3\n", ""},
		{"head -1 a.txt | grep -c o", "0 1\n", ""},
		{"grep -c n a.txt src/n.py", "0 a.txt:1\nsrc/n.py:0\n", "doubt src/n.py"},
		{"sed -i 1d a.txt && grep -c '' a.txt", "0 2\n", "a.txt=two|; doubt a.txt"},
		{"grep -c '' a.txt; sed -i 1d a.txt", "0 2\n", "a.txt=two|"},
		{"wc -l src/*", "0 1 src/m.go\n", "saw src/n.py Absent{}; saw src/m.go Size{1 1}"},
		{"ls src/*.*", "0 src/m.go\n", "saw src/n.py Absent{}"},
		{"grep -l . src/* | xargs wc -l", "0 1 src/m.go\n", "saw src/m.go Size{1 1}"},
		{"ls src", "0 m.go\n", "saw src/n.py Absent{}"},
		{"find . -type f | sort | head -50", "0 ./a.txt\n./src/m.go\n", "saw src/n.py Absent{}"},
		{"find . -type f | head -2", "0 ./a.txt\n./src/m.go\n", ""},
		{"find . -name '*.go'", "0 ./src/m.go\n", ""},
		{"ls src | grep m", "0 m.go\n", ""},
		{"ls src", "0 other.go\n", ""},
		{"ls src; echo x > src/o.c", "0 m.go\nn.py\n", "src/o.c=x|"},
		{"grep -on x f", "0 3:x\n", ""},
		{"wc -c src/*.c", "0 3 src/k.c\n", "saw src/k.c Size{3 0}"},
		{"md5sum f", "0 d41d8cd98f00b204e9800998ecf8427e  f\n", "saw f Digest{md5 d41d8cd98f00b204e9800998ecf8427e 0 }"},
	})
	setting{errorsFirst: true}.check(t, []example{
		{"cat f; echo ---; prog", "1 it broke\nx\n---\n", ""},
		{"echo ===; cat f; echo ---; prog", "1 it broke\n===\nx\n---\n", "saw f 1:x|$"},
	})
	setting{root: "C:/p", shell: evidence.PowerShell}.check(t, []example{
		{"head.exe -1 f", "0 x\r\n", "saw f 1:x\r|~"},
	})
	setting{everything: true}.check(t, []example{
		{"cat f", "0 ✂", "saw f Exists{}"},
		{"cat f.c | tr a b", "0 b\n", "saw f.c Exists{}"},
		{"cat f.c 2>/dev/null | tr a b", "0", ""},
		{"cat -A f.c", "0 x$\n", "saw f.c Exists{}"},
		{"cat e.c f.c", "1 cat: e.c: No such file or directory\nx\n", "saw e.c Absent{}; saw f.c Exists{}"},
		{"awk '{print NR}' n=1.5 f.c", "0 1\n", "saw f.c Exists{}"},
		{"diff /dev/null f.c", "1 0a1\n> x\n", "saw f.c Exists{}"},
		{"diff -N a.txt f.c", "1 1,2d0\n", ""},
		{"jq .a.b f.json", "0 1\n", "saw f.json Exists{}"},
		{"less f.c | cat", "0 x\n", "saw f.c Exists{}"},
		{"less f.c | cat", "0 f.c: No such file or directory\n", ""},
		{"which f.c", "0 /bin/f.c\n", ""},
		{`python3 -c "print(open('f.c').read())"`, "0 x\n", "saw f.c Exists{}"},
		{"ls src", "0 k.go\nsub\n", "saw src/k.go Exists{}"},
		{"ls -l", "0 total 8\n-rwxr-xr-x 1 u g 12 Jan  2 14:40 run me\ndrwxr-xr-x 2 u g 64 Jan  2 14:40 x.js\n", "saw run me Exists{}; saw run me Mode{true}; saw run me Size{12 0}"},
		{"find . -type f", "0 ./bin/run\n./node_modules/x/y.js\n", "saw bin/run Exists{}"},
	})
	setting{hidden: evidence.OuterSpace}.check(t, []example{
		{"cat f", "0 x", "saw f 1:x$~"},
		{"echo '== f'; cat f; echo '== g'; cat g", "0 == f\n\nx\n== g\ny", "saw f 1:|x|$; saw g 1:y$~"},
		{"sed -n '1,3p' f", "0 x\ny", "saw f 1:x|y|~"},
	})
}
