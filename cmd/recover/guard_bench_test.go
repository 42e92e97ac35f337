package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkGuardHook times a hook call as a whole process of the real program, with a policy file and the log.
func BenchmarkGuardHook(b *testing.B) {
	home := b.TempDir()
	program, root := filepath.Join(home, "recover.exe"), filepath.Join(home, "app")
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	if err := os.MkdirAll(filepath.Join(root, ".recover"), 0o700); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, ".recover", "policy.json"), []byte(`{"autonomy": 4, "protect": ["data"]}`), 0o600); err != nil {
		b.Fatal(err)
	}
	for _, call := range []struct {
		name, command string
		status        int
	}{{"allow", "go test ./... 2>&1 | tail -20", 0}, {"block", "mkdir -p build && cd build && rm -rf ./../../app", 2}} {
		b.Run(call.name, func(b *testing.B) {
			request := `{"cwd":"` + filepath.ToSlash(root) + `","tool_name":"Bash","tool_input":{"command":"` + call.command + `"}}`
			var cpu time.Duration
			for b.Loop() {
				process := exec.Command(program, "guard", "hook", "claude")
				process.Env, process.Stdin = []string{"HOME=" + home, "USERPROFILE=" + home, "APPDATA=" + home}, strings.NewReader(request)
				if err := process.Run(); process.ProcessState.ExitCode() != call.status {
					b.Fatalf("got %v, want exit code %d", err, call.status)
				}
				cpu += process.ProcessState.UserTime() + process.ProcessState.SystemTime()
			}
			b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}
