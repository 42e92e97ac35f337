package shell

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// grammar describes random scripts. "<name>" stands for one of that name's alternatives, one a line; "¶" is a line break.
// Every path is relative and leads downwards, so a script stays in its temporary folder.
var grammar = map[string]string{
	"file":   "a.txt\nb.txt\nc.md\nd/e.txt\nd/f.md\nnew.txt\nd/g.txt\n'two words.txt'",
	"folder": "d\nd/sub\nfresh\nempty",
	"glob":   "*.txt\nd/*\n[ab].txt\n*/*.md\n?.*\n{a,b}.txt",
	"files":  "<file>\n<file>\n<file> <file>\n<glob>",
	"n":      "1\n2\n3\n5",
	"plain":  "alpha\nbeta\nx\n42\nline\n---",
	"word": `<plain>
<plain>
"two  words"
'$v \n'
"$v"
$v
"${v:-none}"
"${w%.*}"
"${w##*/}"
${w/t/T}
"${#v}"
"${v:1:3}"
"${v^^}"
$((n * 2 + 1))
$((n++))
"$(<stream>)"
$(basename <file> .txt)
"$(dirname <file>)"
a\ b
"q\"\\ \$"
$'t\tab'
{1..3}
"${list[@]}"
"${#list[@]}"
"$?"
"${w//[aeiou]/_}"
"${w%%/*}${w#*.}"
"${v:+set}${none-unset}"
"${list[1]}"
"${list[*]}"
"${list[@]:1}"
$((n > 2 ? n << 1 : -n % 3))
x{a,b{1,2}}y
{08..10}
"a'b"'c"d'
"multi¶line"
''
-n
'%s'
"größe"
"$(echo "nested $(echo "$v")")"
<glob>`,
	"body": "plain ! text\n$v and \\$v and \\\\ and \\x\n\ttabbed `echo tick`\n\"$((n + 1))\" 'q'\njoined \\¶line\ncarriage\r\n$(<stream>)",
	"source": `echo <word> <word>
echo -n <word>
echo -e 'a\tb\n\x41'
printf '%s\n' <word> <word>
printf '%-6s|%03d\n' <plain> <n>
printf '<plain>=%s %b' <word> 'x\ny'
cat <files>
cat <file>
cat -n <file>
nl -ba <file>
head -n <n> <files>
tail -<n> <file>
tail -n +<n> <file>
sed -n '<n>,6p' <file>
sed -n '1,2p;4,<n>0p' <file>
grep <plain> <file>
grep -n <plain> <files>
grep -rn -A1 <plain> d
grep -c <plain> <file>
wc -l <files>
wc -c < <file>
sha256sum <files>
seq <n>
ls <folder>
ls -l <files>
find . -name '*.txt' -type f
sort <file> <file>
printf '%5s|%-4d|%x|%c|%%\n' <plain> <n> 255 <plain>
printf -- '-%s\101\t\\' <word>
head -n -<n> <file>
tail -c <n> <file>
sed -n '<n>,$p' <file>
sed <n>q <file>
sed -e 's/a/A/' -e '<n>d' <files>
grep -n '' <file>
grep -w -e x -e line <file>
grep -F -x -- --- <file>
grep -l <plain> <files>
wc <file>
md5sum < <file>
ls -R
find d -maxdepth 1 ! -name '*.md' -o -type d
seq <n> -1 1
cat <(echo sub) - <<< <word>`,
	"filter": `sort
sort -rn
sort -u
sort -k2
sort -t' ' -k1,1nr
sort -r
uniq -d
tr '[:lower:]' '[:upper:]'
tr -cd 'a-z\n'
tr ' ' '\n'
cut -d: -f1,3-
cut -f1
grep -n a
cat -n
tail -n +<n>
uniq -c
tr a-z A-Z
tr -d '\n'
tr -s ' '
cut -d' ' -f2
cut -c1-3
head -<n>
head -c <n>
tail -n <n>
sed 's/a/<plain>/g'
sed -n '<n>,4p'
grep -v <plain>
grep -iE 'al|BE'
tac
base64
base64 | base64 -d
awk '{print $1}'
awk 'NR>=2 && NR<=3'
nl -ba
wc -l
xargs echo
xargs -n2
tee tee.txt`,
	"stream": "<source>\n<source>\n<source> | <filter>\n<source> | <filter> | <filter>",
	"test": `[ -f <file> ]
[ ! -d <folder> ]
test -s <file>
[[ $v == a* && -e <file> ]]
[ "$n" -gt <n> ]
grep -q <plain> <file>
cmp -s <file> <file>
(( n % 2 ))
expr <n> - 2 >/dev/null
true
false`,
	"simple": `<stream> > out.txt
<stream> >> out.txt
echo <word> > <file>
echo <word> >> <file>
<stream> > tmp.txt && mv tmp.txt <file>
<stream>
<stream>
echo <plain>
v=<word>
n=<n>
w=<file>
list=(<word> <word>)
list+=(<plain>)
cp <file> <file>
cp <files> d
cp -r d <folder>2
cp -r d/. empty
cp <file> <file> 2>/dev/null
mv <file> <file>
mv <files> d/
mv d moved
rm <files>
rm -f <files>
rm -rf <folder>
rmdir <folder>
mkdir <folder>
mkdir -p <folder>
touch <file>
chmod +x <file>
truncate -s <n> <file>
install -m 644 <file> installed.txt
ln -s a.txt link && echo through >> link
sed -i 's/<plain>/<plain>/' <files>
sed -i.bak '<n>d' <file>
sort -o <file> <file>
find . -name '*.md' -delete
find d -type f -exec sed -i 's/a/o/' {} +
find . -name 'e*' -type f -exec cp {} {}.orig \;
find . -name '*.txt' -print0 | xargs -0 sed -i 's/e/E/'
grep -rl <plain> . | xargs -r sed -i 's/l/L/g'
ls d | xargs -I{} cp d/{} copy-{}
bash -c 'echo "$1 $v" > nested.txt' sh <word>
env v=inner sh -c 'printf "%s" "$v"' > env.txt
cp <file>{,.old}
cp -n <file> <file>
cp -a d <folder>/
mv -t d <files>
mv <folder> <folder>
install -D <file> deep/er/file
chmod 644 <files>
rm -r d/*
cd d
pushd d >/dev/null; echo pushed > <file>; popd >/dev/null
cat <files> | tee -a <file>.log out.txt >/dev/null
<stream> &> both.txt
<stream> 2> err.txt >| out.txt
: > <file>
find . -type d -name d -prune -o -name '*.txt' -exec rm {} +
find . -mindepth 1 -empty -delete
find d -delete
eval "echo $n > eval.txt"
IFS=' ,' read -r v w <<< <word>; w=${w:-x}; w=${w//[^a-z]/}.txt
mapfile -t list < <(<stream>)
set -- <word> <word>; shift; echo "$# $*" > params.txt
unset v
<test>`,
	"statement": `<simple>
<simple>
<simple>
<simple>
<simple> && <simple>
<test> && <simple>
<test> || <simple>
<test> && <simple> || <simple>
<test> || exit <n>
if <test>; then <simple>; else <simple>; fi
if ! <test>; then <simple>; elif <test>; then <simple>; fi
for v in <word> <word>; do <simple>; done
for w in <glob>; do cp "$w" "$w.copy"; <test> && break; done
for w in <glob>; do echo "== $w"; cat "$w"; done
for ((i = 0; i < <n>; i++)); do <test> && continue; echo $i >> count.txt; done
<stream> | while read -r v rest; do echo "$rest-$v"; done > read.txt
while IFS= read -r v; do echo "[$v]"; done < <file> > lines.txt
case $v in a*|x) <simple>;; *) <simple>;; esac
( cd <folder> && echo <word> > inside.txt )
( <simple>; <simple> )
{ <stream>; <stream>; } > group.txt
f() { local v=$1; <simple>; <test> && return 1; echo "$v" >> called.txt; }; f <word>
cat > <file> <<EOF¶<body>¶<body>¶EOF
cat >> <file> <<'EOF'¶<body>¶<body>¶EOF
cat <<-EOF | tee <file>¶<body>¶	EOF
printf 'echo "$1" > made.txt\n' > run.sh; bash run.sh <word>
exec 3> third.txt; echo <word> >&3; exec 3>&-
i=0; until [ $i -ge <n> ]; do i=$((i + 1)); <simple>; done
for v in a b; do for i in 1 2 3; do <test> && continue 2; echo $v$i >> pairs.txt; done; done
find . -type f -name '*.md' | while read -r w; do mv "$w" "${w%.md}.rst"; done
for w in $(find d -type f | sort); do n=$((n + 1)); echo $n >> "$w"; done
trap 'echo $n > trapped.txt' EXIT
shopt -s nullglob
set -e
set -o pipefail`,
}

var placeholder = regexp.MustCompile(`<([a-z]+)>`)

func generate(rng *rand.Rand, template string) string {
	return placeholder.ReplaceAllStringFunc(template, func(name string) string {
		choices := strings.Split(grammar[strings.Trim(name, "<>")], "\n")
		return generate(rng, choices[rng.IntN(len(choices))])
	})
}

func randomScript(rng *rand.Rand) string {
	script := "v=<plain>; w=d/e.txt; n=<n>; list=(one 'and two')" + strings.Repeat("\n<statement>", 1+rng.IntN(5))
	if rng.IntN(4) == 0 {
		script = strings.ReplaceAll("v=x; w=x; n=1; list=(); <stream>"+strings.Repeat("; <between>; <stream>", rng.IntN(3)), "<between>", []string{"echo ---", "true", "echo"}[rng.IntN(3)])
	}
	return strings.ReplaceAll(generate(rng, script), "¶", "\n")
}

func randomFiles(rng *rand.Rand) map[string]string {
	lines := []string{"alpha 1", "beta  two", "", "  indented x", "line 42 ", "---", "10 apples", "9 pears", "crlf\r", "größe", "3:alpha"}
	files := map[string]string{}
	for _, name := range []string{"a.txt", "b.txt", "c.md", "d/e.txt", "d/f.md", "two words.txt"} {
		for range rng.IntN(9) {
			files[name] += lines[rng.IntN(len(lines))] + "\n"
		}
		if rng.IntN(5) == 0 {
			files[name] += "open end"
		}
	}
	return files
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }
