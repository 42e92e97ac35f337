package windows

import (
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/modeltest"
	"example.com/recover/replay/world"
)

func model(script, output string) Result {
	disk := modeltest.Disk("C:/w", map[string]string{"a.txt": "one\ntwo\n", "d/x.log": "", "d/y.md": ""})
	run := evidence.Run{Shell: evidence.PowerShell, Script: script, Dir: "C:/w", Exit: evidence.Exited(0), Output: evidence.Output{Recorded: true, Text: output}}
	return Run(run, Host{Disk: disk, Home: "C:/Users/u", Outside: func(call world.Call, _ world.Disk) world.Reply {
		return world.Reply{Effects: []world.Effect{world.Bystander{Dir: call.Dir}}}
	}})
}

func TestScripts(t *testing.T) {
	for _, c := range []struct{ script, output, want string }{
		{`Get-Content n.txt`, "x\r\ny\r\n", `view C:/w/n.txt 1 "x\ny\n"`},
		{`cd d; (gc -LiteralPath '[n].txt')[2..3]`, "x\r\ny\r\n", `view C:/w/d/[n].txt 3 "x\ny\n"`},
		{`Get-Content n.txt | Select-Object -Skip 4 -First 1`, "x\r\n", `view C:/w/n.txt 5 "x\n"`},
		{`Get-Content n.txt`, "Get-Content : Cannot find path\r\n", ``},
		{"Set-Content b.txt -Value @'\n$x\ny\n'@", "", `write C:/w/b.txt "$x\ny\r\n" true`},
		{"$n = 'b'; \"é`t$n\" | Set-Content \"$n.txt\" -NoNewline", "", `write C:/w/b.txt "é\tb" false`},
		{`echo hi > b.txt`, "", `write C:/w/b.txt "hi\r\n" false`},
		{`pwsh -Command 'echo hi >> a.txt'`, "", `write C:/w/a.txt "one\ntwo\nhi\r\n" true`},
		{`(Get-Content a.txt) -replace '(O)ne', '$1k' | Set-Content a.txt`, "", `write C:/w/a.txt "ok\r\ntwo\r\n" true`},
		{`$t = [IO.File]::ReadAllText("a.txt"); [System.IO.File]::WriteAllText("$PWD\a.txt", $t.Replace("two", "2"))`, "", `write C:/w/a.txt "one\n2\n" true`},
		{`git log 2>&1 | Out-File a.txt`, "", `world.Bystander; write C:/w/a.txt "" false`},
		{`if (Test-Path d) { Remove-Item -Recurse -Force d } else { rm a.txt }`, "", `remove C:/w/d`},
		{`cd d; foreach ($f in 'x.log', '..\..') { ri $f -r }`, "", `remove C:/w/d/x.log; remove C:/`},
		{`Get-ChildItem -Recurse -Filter *.log | Remove-Item`, "", `remove C:/w/d/x.log`},
		{`$target = prog; Remove-Item "$target\*" -Recurse`, "", `world.Bystander; world.RemoveUnknown`},
		{`Remove-Item ".\$target\*" -Recurse`, "", `remove C:/w/a.txt; remove C:/w/d`},
		{`Remove-Item $target -Recurse`, "", `world.RemoveUnknown`},
		{`Remove-Item "$env:APPDATA\x" -Recurse`, "", `world.RemoveUnknown`},
		{`Remove-Item Env:\X; Remove-Item a.txt -WhatIf; Write-Host 'rm a.txt'`, "", ``},
		{`Remove-Item a.txt`, "Remove-Item: Access denied", `maybe remove C:/w/a.txt`},
		{`Move-Item a.txt d; Copy-Item d\a.txt (Join-Path $HOME b)`, "", `world.Move; write C:/Users/u/b "one\ntwo\n" true`},
		{`cmd /c "rmdir /s /q d & del *.txt"`, "", `remove C:/w/d; remove C:/w/a.txt`},
		{`Remove-Item a.txt (`, "", `world.RemoveUnknown; doubt C:/w/a.txt`},
	} {
		if got := modeltest.Describe(model(c.script, c.output).Effects); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.script, got, c.want)
		}
	}
}

func FuzzRun(f *testing.F) {
	f.Add(`foreach ($f in gci -r) { if (-not $f.Name) { "a$(1..3)" -replace 'a', "$f" >> b } }; cmd /c "del /s x && type a.txt"`)
	f.Add("(gc a.txt)[0..1] | % { $_.Replace('a', @'\nb\n'@) } | Set-Content a.txt" + strings.Repeat("; cp d e -r", 2))
	f.Fuzz(func(t *testing.T, script string) { model(script, "x\n") })
}
